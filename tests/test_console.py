"""The console in Chromium, against a real server with real jobs."""

import os
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from harness import eventually

expect.set_options(timeout=60_000)

# Logs ten more steps for each file that appears in the shared folder.
ON_DEMAND = """
    import os, time, tuppence
    step = 0
    while True:
        if step < 10 * len(os.listdir(os.environ["SHARED"])):
            step += 1
            tuppence.log(step=step, loss=1 / step)
            tuppence.progress(step, 40)
            print(f"<b>step {step}</b>")
        time.sleep(0.01)
"""


@pytest.fixture(scope="module")
def browser():
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert chromium, "Install chromium, or set CHROMIUM to its path."
    with sync_playwright() as playwright:
        # Whatever Chromium would like to fetch for itself, no name resolves.
        flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def page(browser):
    with browser.new_context() as context:
        page = context.new_page()
        problems = []
        page.on("pageerror", problems.append)
        page.on(
            "request", lambda request: "//127.0.0.1:" in request.url or problems.append(request.url)
        )
        yield page
    assert not problems


def heading(page):
    return page.get_by_role("heading", level=1)


def test_jobs_curves_and_the_log_are_live(cli, page):
    page.goto(cli.json("console", "--no-open")["url"])
    expect(heading(page)).to_have_text("No jobs yet")
    assert "token" not in page.url

    (cli.shared / "1").touch()
    job = cli.submit_python(ON_DEMAND, name="<i>flowers</i>", params={"lr": "0.1"})
    expect(page.get_by_role("table", name="Jobs")).to_contain_text("running")
    page.get_by_role("link", name="<i>flowers</i>").click()
    assert page.url.endswith(f"/jobs/{job}")

    curve = page.get_by_role("figure", name="loss").get_by_role("img")
    log = page.get_by_role("log")
    expect(curve).to_have_accessible_name(re.compile("Steps 1 to 10"))
    expect(log).to_contain_text("<b>step 10</b>")
    (cli.shared / "2").touch()
    expect(curve).to_have_accessible_name(re.compile("Steps 1 to 20"))
    expect(log).to_contain_text("<b>step 20</b>")

    cli("preempt", job)
    expect(page.get_by_role("table", name="Attempts")).to_contain_text("preempted")
    expect(curve).to_have_accessible_name(re.compile("2 attempts"))
    cli("cancel", job)
    page.reload()
    expect(page.get_by_role("status")).to_have_text("cancelled")


def test_without_the_token_nothing_is_shown(cli, page):
    cli("run", "--name=private", "--", "true")
    for fragment in ("", "#token=" + "0" * 48, "#ticket=made-up"):
        page.goto(cli.json("server", "status")["url"] + "/" + fragment)
        expect(heading(page)).to_have_text("Not signed in")
        assert "private" not in page.content()


def test_a_browser_is_opened_with_a_ticket_and_not_the_token(cli, page):
    opener, opened = cli.shared / "browser", cli.shared / "opened"
    opener.write_text(f'#!/bin/sh\necho "$1" > "{opened}"')
    opener.chmod(0o755)
    cli("console", env={"BROWSER": str(opener)})
    url = eventually(lambda: opened.exists() and opened.read_text().strip())
    assert (cli.home / "server/token").read_text() not in url
    page.goto(url)
    expect(heading(page)).to_have_text("No jobs yet")


def test_a_lost_connection_is_shown_and_recovers(cli, page):
    page.goto(cli.json("console", "--no-open")["url"])
    expect(heading(page)).to_have_text("No jobs yet")
    cli("server", "stop")
    expect(page.get_by_role("alert")).to_contain_text("Connection lost")
    cli("run", "--name=after", "--", "true")
    expect(page.get_by_role("link", name="after")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)
