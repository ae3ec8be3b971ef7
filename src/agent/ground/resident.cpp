#include "agent/ground/resident.h"

#include <span>

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

namespace tuppence {

void shed_executable_pages() {
  const auto shed = [](dl_phdr_info* object, std::size_t /*size*/, void* /*data*/) {
    for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
      if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) != 0) continue;
      const auto page = static_cast<ElfW(Addr)>(::getpagesize());
      const ElfW(Addr) start = object->dlpi_addr + segment.p_vaddr;
      if (start % page != 0) continue;
      // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers.
      ::madvise(reinterpret_cast<void*>(start), segment.p_filesz / page * page, MADV_DONTNEED);
    }
    return 1;  // The executable comes first.
  };
  ::dl_iterate_phdr(shed, nullptr);
}

}  // namespace tuppence
