"""The explorer, in Chromium and in Firefox."""

import csv
import itertools
import json
import re
import signal

import pytest
from selenium.webdriver import Keys

from browser import ChromiumPage, chromium_page, firefox_page
from harness import SANITIZED, says
from serving import RUNAWAY, Server, wait_until

pytestmark = pytest.mark.skipif(SANITIZED, reason="the page is the same in every build")

MARKUP = "<img src=x onerror=alert(1)>"
MAPPING = """
    labels: {Hub: {key: [name, n], types: {n: int}}, "*": {key: name}}
    sources:
      - file: t.csv
        vertices:
          - {role: hub, label: Hub, properties: {name: hub, n: n}}
          - {role: spoke, label: {column: kind}, properties: [name]}
        edges: [{type: {column: kind}, from: hub, to: spoke}]
"""


@pytest.fixture(scope="module", params=[chromium_page, firefox_page], ids=["chromium", "firefox"])
def browser(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("downloads")) as page:
        yield page


@pytest.fixture
def page(browser):
    browser.go("about:blank")
    browser.resize(1300, 900)
    return browser


def visit(page, server):
    page.go(f"{server.link.partition('#')[0]}#password={server.password}")
    page.wait_for("#status", "Digest")


@pytest.fixture
def demo(page, server):
    visit(page, server)
    return page


@pytest.fixture
def airports(folder, page):
    """A hub with 60 routes out, 3 in and a country, in one key space whose key is no property."""
    towns = [f"{i},airport,A{i:02},A town with a long name {i},{i},\n" for i in range(1, 61)]
    routes = [f"0,{i},route,{100 + i}\n" for i in range(1, 61)]
    folder.load(
        "--nodes=n.csv",
        "--relationships=e.csv",
        n=":ID,:LABEL,code,name,runways:int,tags:string[]\n"
        + "".join(towns)
        + "0,airport,AUS,Austin,2,Music;Tacos\nc,country,AUSTRALIA,,,\n",
        e=":START_ID,:END_ID,:TYPE,dist:int\n"
        + "".join(routes)
        + "1,0,route,1\n2,0,route,2\n3,0,route,3\nc,0,contains,\n",
    )
    with Server(folder) as server:
        visit(page, server)
        yield page


def run(page, text, status):
    page.type("#query", f"{text}\n")
    page.wait_for("#status", status)


def find(page, text, status):
    page.type("#wanted input", f"{text}\n")
    page.wait_for("#status", status)


def settle(page):
    """Waits for the layout, and for the frame that shows it."""
    wait_until(lambda: not page.texts("[aria-busy=true]"))
    page.script("return new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")


def boxes(page, selector):
    sides = "(({left, top, right, bottom}) => [left, top, right, bottom])"
    return page.each(selector, f"{sides}(e.getBoundingClientRect())")


def overlap(a, b, margin=0.01):
    return all(min(a[i + 2], b[i + 2]) - max(a[i], b[i]) > margin for i in (0, 1))


def all_in_view(page):
    [frame] = boxes(page, "#graph svg")
    return all(overlap(frame, dot) for dot in boxes(page, "#graph circle"))


def drawn(page, view="graph"):
    return page.texts(f"#{view} .vertex title")


def open_routes(page):
    find(page, "austin", "1 vertex and 0 edges")
    page.click_on("summary", "route")
    page.wait_for("details .place", "1–25 of 60")


def test_stored_text_stays_text_from_a_key_to_a_table(folder, page):
    rows = "".join(f"{MARKUP},9007199254740993,s{i},`{MARKUP}\n" for i in range(60))
    folder.build(MAPPING, t="hub,n,name,kind\n" + rows)
    with Server(folder, password=None) as server:
        page.go(server.link)
        page.wait_for("#status", "Digest")
        assert server.password not in page.script("return location.href")
        assert page.texts("#schema .badge") == ["60", "1"]
        page.click_on("#property option", "Key of Hub: name, n")
        page.type("#wanted input", MARKUP)
        page.type("#wanted input", "9007199254740993\n", 1)
        page.click_on("summary", MARKUP)
        page.click(".draw-all")
        page.wait_for("#status", "61 vertices and 60 edges")
        assert page.texts(".properties td") == [MARKUP, "9007199254740993"]
        page.click_on("#labels button", MARKUP)
        page.wait_for("#status", "25 vertices and 0 edges")
        says(page.texts("#table td")[0], MARKUP)
        assert len(page.texts("img")) == 2


def test_the_password_and_the_query_box(server, page):
    page.go(server.link)
    for reason, password in [("Give the password", "guess"), ("not the password", server.password)]:
        page.wait_for("dialog[open]", reason)
        page.type("#password", password + "\n")
    page.wait_for("#labels", "Ferry")
    run(page, "RETURN 1 * 1.0 AS x", "1 row")
    assert page.texts("#table th, #table td") == ["x", "1.0"]
    run(page, "MATCH (:Ship {id: 1})-[r]->() RETURN r", "2 vertices and 1 edge")
    assert drawn(page) == ["Fulmar", "Ardvey"]
    for word, last in [("EXPLAIN", "estimated rows"), ("PROFILE", "ns")]:
        run(page, f"{word} MATCH (s:Ship) RETURN s", "step")
        assert page.texts("#table th")[-1] == last and page.texts("#table td")[0] == "Find"
    run(page, "RETURN nothing", "failed")
    page.wait_for("#problem", 'no variable "nothing"')


def test_over_tls(ports, certificate, page):
    with Server(ports, *certificate) as server:
        visit(page, server)
        assert page.script("return location.protocol") == "https:"
        run(page, "MATCH (s:Ship {id: 1})-->(p) RETURN s.name, p", "1 vertex")
        settle(page)
        assert page.texts("#graph .caption") == ["Ardvey"]
        page.click("[data-view=table]")
        page.click(".csv")
        says(page.take_download("result.csv"), "Fulmar")


def test_a_vertex_is_captioned_by_its_own_name_or_its_key(folder, page):
    folder.load("--nodes=Tea=n.csv", n=":ID,ShipName,Tea_Name\nt1,Fulmar,Assam\nt2,Fulmar,\n")
    with Server(folder) as server:
        visit(page, server)
        page.click("#labels button")
        page.wait_for("#status", "2 vertices")
        assert drawn(page) == ["Assam", "t2"]
        assert page.texts("#table .other")[1] == '(:Tea key "t2" {ShipName: "Fulmar"})'
        settle(page)
        page.click("#graph circle", 1)
        page.wait_for("#details", "key()")
        assert page.texts("#details td") == ["t2", "Fulmar"]


def test_no_view_keeps_an_earlier_result(demo):
    position = "return document.querySelector('#table .rows').scrollTop"
    run(demo, "UNWIND range(1, 900) AS n RETURN n", "900 rows")
    settle(demo)
    assert demo.script(f"{position} = 500") and demo.script(position)
    demo.click("[data-view=schema]")
    run(demo, "UNWIND range(1, 800) AS n RETURN n", "800 rows")
    settle(demo)
    assert demo.script(position) == 0
    for text, status in [
        ("RETURN nothing", "failed"),
        ("MATCH (v) WHERE false RETURN v", "0 rows"),
        (RUNAWAY, "Running"),
    ]:
        run(demo, "MATCH (v:Ship {id: 1}) RETURN v", "1 vertex")
        run(demo, text, status)
        assert demo.texts("#table td, #graph .vertex") == []
    demo.click("#stop")


def test_a_path_has_arrows_and_an_edge_its_ends(demo):
    run(demo, "MATCH p = ()<-[r]-(:Ship {id: 1})<-[*0]-() RETURN p, r", "2 vertices and 1 edge")
    path, edge = demo.texts("#table td")
    assert re.fullmatch(r"\(:Port.*Ardvey.*\)<-\[:BASED_AT .*\]-\(.*Fulmar.*\)", path)
    assert re.fullmatch(r"\(Fulmar\)-\[:BASED_AT .*\]->\(Ardvey\)", edge)


def test_a_vertex_counts_for_each_of_its_labels(folder, page):
    folder.load("--nodes=n.csv", n="id:ID,:LABEL\n1,Person;Admin\n2,Person\n3,Person;Guest\n4,\n")
    with Server(folder) as server:
        visit(page, server)
        assert drawn(page, "schema") == ["Person, 3", "Admin, 1", "Guest, 1", "(no label), 1"]
        settle(page)
        page.click("#schema .badge", 3)
        page.click(".sample")
        page.wait_for("#status", "1 vertex and 0 edges")


def test_a_large_store_shows_some_of_a_key_space_that_no_label_names(folder, page):
    folder.write("a.csv", ":ID(a)\nx\n")
    folder.write("b.csv", ":ID(b)\ny\nz\n")
    folder.write("e.csv", ":START_ID(a),:END_ID(b)\n" + "x,y\n" * 2_000_000)
    folder.run("build", "--nodes=a.csv", "--nodes=b.csv", "--relationships=R=e.csv", "-ostore.gk")
    with Server(folder) as server:
        visit(page, server)
        assert drawn(page, "schema") == ["b, 2", "a, 1"]
        settle(page)
        page.click("#schema .badge")
        page.click(".sample")
        page.wait_for("#status", "2 vertices")
        assert drawn(page) == ["y", "z"]


def test_a_link_in_an_open_tab_and_a_server_that_is_gone(folder, page):
    folder.build(MAPPING, t="hub,n,name,kind\nh,1,s,Spoke\n")
    with Server(folder, password=None) as server:
        page.go(f"{server.link.partition('#')[0]}#password=old")
        page.wait_for("dialog[open]", "not the password")
        page.script("location.href = arguments[0]", server.link)
        page.wait_for("#labels", "Spoke")
        assert page.texts("dialog[open]") == [] and page.script("return location.hash") == ""
    page.type("#query", "RETURN 1\n")
    page.wait_for("#problem", "graphkiln serve still runs")


def test_no_id_of_one_store_is_looked_up_in_the_next(folder, page):
    folder.build(MAPPING, t="hub,n,name,kind\nold,1,s,Spoke\n")
    with Server(folder) as server:
        visit(page, server)
        run(page, "MATCH (v:Hub) RETURN v", "1 vertex")
        folder.build(MAPPING, "--force", t="hub,n,name,kind\nnew,1,t,Rim\n")
        server.signal(signal.SIGHUP)
        settle(page)
        page.click("#graph circle")
        page.wait_for("#problem", "Another store is served now")
        assert drawn(page) == page.texts("#table td, summary") == []
        assert page.texts("#labels .name") == ["Hub", "Rim"]


def test_finding_by_any_property(airports):
    find(airports, "aus", "2 rows")
    assert airports.texts("#table .link") == ["Austin", "AUSTRALIA"]
    for text, name in [("taco", "Austin"), ("A17", "A town with a long name 17")]:
        find(airports, text, "1 vertex")
        assert drawn(airports) == [name]
    for text in ['") OR true //', "\\", "\\u0022", "9" * 30]:
        find(airports, text, "0 rows")
    airports.click_on("#label option", "airport")
    airports.click_on("#property option", "runways")
    find(airports, "2", "2 rows")
    find(airports, "two", "0 rows")


def test_finding_among_many_properties_with_odd_names(folder, page):
    names = ["id:ID", "a`b", "\\u0060", *(f"p{i}" for i in range(600))]
    folder.load("--nodes=L=n.csv", n=f"{','.join(names)}\n1,tick,slash{',x' * 599},needle\n")
    with Server(folder) as server:
        visit(page, server)
        for way, text in [("Any property", "NEEDLE"), ("a`b", "tick"), ("\\u0060", "slash")]:
            page.click_on("#property option", way)
            find(page, "nothing", "0 rows")
            find(page, text, "1 vertex")


def test_each_label_lists_its_own_properties(airports):
    for label, names in [("country", ["code"]), ("airport", ["code", "name", "runways", "tags"])]:
        airports.click_on("#labels button", label)
        wait_until(lambda: airports.texts(".properties th") == names)
        airports.click_on("#label option", label)
        wait_until(lambda: airports.texts("#property option")[1:-1] == names)
    assert airports.texts(".properties td") == ["string", "string", "int", "string[]"]


def test_edges_are_listed_paged_chosen_drawn_and_taken_back(airports):
    open_routes(airports)
    assert airports.texts("summary") == ["out →route60", "in ←contains1", "in ←route3"]
    assert airports.texts("details th") == ["", "to", "dist"] and drawn(airports) == ["Austin"]
    seen = airports.texts("details td.number")
    for place in ["26–50", "51–60"]:
        airports.click("details tbody input", 1)
        airports.click("details .next")
        airports.wait_for("details .place", place)
        seen += airports.texts("details td.number")
    assert sorted(seen) == [str(100 + i) for i in range(1, 61)]
    airports.click("details thead input")
    airports.click_on(".draw-chosen", "Draw 12 chosen")
    airports.wait_for("#status", "13 vertices and 12 edges")
    settle(airports)
    before = boxes(airports, "#graph circle")
    airports.click(".draw-all")
    airports.wait_for("#status", "61 vertices and 60 edges")
    airports.click("#undo")
    settle(airports)
    assert boxes(airports, "#graph circle") == before
    airports.click("#graph circle", 5)
    airports.wait_for("#details h2", "edges out, 1 in")
    assert airports.texts("#status") == ["13 vertices and 12 edges"]
    airports.press(Keys.CONTROL, "z")
    assert drawn(airports) == airports.texts(":focus title") == ["Austin"]
    assert len(airports.texts("#details[hidden], #undo[aria-disabled=true]")) == 2


def test_undo_brings_back_a_drawing_that_a_query_replaced(airports):
    open_routes(airports)
    airports.click(".draw-all")
    airports.wait_for("#status", "61 vertices")
    run(airports, "RETRN 1", "failed")
    assert drawn(airports) == []
    airports.click("[data-view=graph]")
    airports.press(Keys.CONTROL, "z")
    assert airports.texts("#status") == ["61 vertices and 60 edges, from an earlier result"]
    assert airports.each("#query", "e.value") == ["RETRN 1"]


def test_a_connection_of_the_schema_shows_its_own_edges(folder, page):
    nodes = ":ID,:LABEL\na,A\nb,(no label)\nc,\n"
    edges = ":START_ID,:END_ID\na,b\na,b\na,c\n"
    folder.load("--nodes=n.csv", "--relationships=R=e.csv", n=nodes, e=edges)
    with Server(folder) as server:
        visit(page, server)
        assert len(drawn(page, "schema")) == 3
        page.script("document.querySelector('#schema [tabindex=\"0\"]').focus()")
        page.press(Keys.ARROW_LEFT)
        page.press(Keys.ENTER)
        page.wait_for("h3", "1 edge from A to (no label)")
        page.click(".sample")
        page.wait_for("#status", "2 vertices and 1 edge")
        assert drawn(page) == ["a", "c"]


def test_a_map_is_not_taken_for_a_vertex(demo):
    run(demo, "RETURN {elementId: '1', labels: [], properties: {}, extra: 5}", "1 row")
    assert "extra: 5" in demo.texts("#table td")[0]


def hold_requests(page):
    """Requests wait from now on, until the function that this returns is called."""
    page.script(
        "const send = fetch, gate = new Promise((open) => (window.openGate = open));"
        "window.fetch = (...all) => gate.then(() => send(...all))"
    )
    return lambda: page.script("window.openGate()")


def test_a_late_answer_takes_neither_the_view_nor_the_keyboard(airports):
    release = hold_requests(airports)
    find(airports, "austin", "Running")
    airports.type("#query", "RET")
    release()
    airports.wait_for("summary")
    assert airports.each(":focus", "e.id") == ["query"]
    release = hold_requests(airports)
    run(airports, "RETURN 7", "Running")
    airports.click("[data-view=history]")
    release()
    airports.wait_for("#table td", "7")
    assert airports.texts("[aria-current=true]") == ["History"]


def test_a_download_outlasts_the_next_query(demo):
    run(demo, "RETURN 1 AS one", "1 row")
    release = hold_requests(demo)
    demo.click(".csv")
    run(demo, "RETURN 2", "Running")
    release()
    assert demo.take_download("result.csv") == "one\n1\n"


def test_an_expansion_keeps_the_zoom_and_captions_keep_their_size(airports):
    open_routes(airports)
    for _ in range(2):
        airports.click("#graph .zoom-in")
    settle(airports)
    [hub] = boxes(airports, "#graph circle")
    airports.click(".draw-all")
    airports.wait_for("#status", "61 vertices")
    settle(airports)
    assert boxes(airports, "#graph circle")[0] == hub and not all_in_view(airports)
    for control in [".fit", ".zoom-out", ".zoom-out"]:
        airports.click(f"#graph {control}")
        settle(airports)
        captions = boxes(airports, "#graph .caption:not(.along)")
        assert all_in_view(airports) and len(captions) > 10
        assert min(bottom - top for _, top, _, bottom in captions) >= 12
        # Firefox counts the halo around a text, by which two captions may touch.
        assert not any(overlap(a, b, 4) for a, b in itertools.combinations(captions, 2))
        assert "Austin" in airports.texts("#graph .caption")


def test_a_drawing_by_keyboard(demo):
    run(demo, "MATCH p = (:Ship {id: 1})-->() RETURN p", "2 vertices and 1 edge")
    for _ in range(12):
        if not demo.texts(".vertex:focus"):
            demo.press(Keys.TAB)
    for name, heading in [
        ("Fulmar", "Fulmar"),
        ("Ardvey", "Ardvey"),
        ("BASED_AT, from Fulmar to Ardvey", "Fulmar → Ardvey"),
        ("Fulmar", "Fulmar"),
    ]:
        assert demo.texts("#graph :focus title") == [name]
        demo.press(Keys.ENTER)
        assert demo.texts("#details:focus h3") == [heading]
        demo.press(Keys.ESCAPE)
        assert demo.texts("#details[hidden]")
        demo.press(Keys.ARROW_RIGHT)
    for _ in range(20):
        demo.press(Keys.SHIFT, Keys.ARROW_LEFT)
    settle(demo)
    assert not all_in_view(demo)
    demo.press("0")
    settle(demo)
    assert all_in_view(demo)


def test_a_running_query_is_stopped_or_replaced(demo, server):
    def ended():
        return server.metric('queries_total{protocol="http",outcome="failed"}')

    run(demo, RUNAWAY, "Running… 1 s")
    demo.click("#run")
    wait_until(lambda: ended() == 1)
    demo.wait_for("#status", "Running… 1 s")
    demo.click("#stop")
    wait_until(lambda: ended() == 2)
    assert demo.texts("#status") == ["The query was stopped"]
    assert len(demo.texts("#stop[hidden], #problem[hidden]")) == 2


def test_typed_text_is_never_lost(demo):
    def typed():
        return demo.each("#query", "e.value")[0]

    demo.script("localStorage.clear()")
    for number in 1, 2:
        run(demo, f"UNWIND range(1, {number}) AS n RETURN n", f"{number} row")
    demo.type("#query", "MATCH (half")
    demo.click_on("#labels button", "Port")
    demo.wait_for("#status", "vertices")
    demo.browser.refresh()
    demo.wait_for("#status", "Digest")
    assert typed() == "MATCH (half"
    demo.click("#query")
    for key, text in [
        (Keys.ARROW_UP, "MATCH (v:Port) RETURN v LIMIT 25"),
        (Keys.ARROW_UP, "UNWIND range(1, 2) AS n RETURN n"),
        (Keys.ARROW_DOWN, "MATCH (v:Port) RETURN v LIMIT 25"),
        (Keys.ARROW_DOWN, "MATCH (half"),
    ]:
        demo.press(key)
        assert typed() == text
    demo.press(Keys.ARROW_UP)
    demo.press("0")
    demo.press(Keys.ARROW_DOWN)
    demo.click("[data-view=history]")
    demo.click_on(".entry", "range(1, 1)")
    assert typed() == "UNWIND range(1, 1) AS n RETURN n"
    assert demo.texts(".entry")[:2] == ["MATCH (v:Port) RETURN v LIMIT 250", "MATCH (half"]
    demo.click(".clear")
    assert demo.texts(".entry") == []


def test_all_rows_are_paged_and_downloaded(demo):
    run(demo, "UNWIND range(1, 2500) AS n RETURN n, '=' + n AS sum", "The first 1,000 rows")
    for place, first in [("1,001–2,000 of 2,500", "1001"), ("2,001–2,500 of 2,500", "2001")]:
        demo.click("#table .next")
        demo.wait_for("#table .place", place)
        assert demo.texts("#table td")[0] == first
    demo.click(".csv")
    rows = list(csv.reader(demo.take_download("result.csv").splitlines()))
    assert rows == [["n", "sum"]] + [[str(n), f"'={n}"] for n in range(1, 2501)]
    demo.wait_for("#problem", "before 2,500 values")
    demo.click(".jsonl")
    rows = map(json.loads, demo.take_download("result.jsonl").splitlines())
    assert list(rows) == [{"n": n, "sum": f"={n}"} for n in range(1, 2501)]


def test_on_a_phone(airports):
    airports.resize(400, 800)
    airports.click("#browse")
    open_routes(airports)
    airports.click(".draw-all")
    airports.wait_for("#status", "61 vertices")
    settle(airports)
    width, content = airports.script("return [innerWidth, document.documentElement.scrollWidth]")
    # Firefox keeps its window a little wider.
    assert content == width <= (400 if isinstance(airports, ChromiumPage) else 500)
    graph, details = boxes(airports, "#graph, #details")
    assert not overlap(graph, details) and graph[3] - graph[1] > 250 and all_in_view(airports)
    airports.click("#close")
    assert airports.texts("#details[hidden]")


def luminance(colour):
    parts = [int(part) / 255 for part in re.findall(r"\d+", colour)]
    linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts]
    return sum(weight * c for weight, c in zip([0.2126, 0.7152, 0.0722], linear))


def test_white_is_legible_on_every_colour(folder, page):
    folder.build(MAPPING, t="hub,n,name,kind\n" + "".join(f"h,1,s,K{i}\n" for i in range(15)))
    with Server(folder) as server:
        visit(page, server)
        page.click("#types button")
        page.wait_for(".tag")
        colours = set(page.each(".dot, .tag, #run", "getComputedStyle(e).backgroundColor"))
        assert len(colours) == 14
        assert min(1.05 / (luminance(colour) + 0.05) for colour in colours) >= 4.5
