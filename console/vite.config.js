// Builds the page that the executable embeds: index.html and assets/.
import { defineConfig } from "vite";

export default defineConfig({
  // The same index.html is served at /jobs/3, where relative asset paths would break.
  base: "/",
  build: { target: "es2022" },
});
