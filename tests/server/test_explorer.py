"""The explorer, in Chromium."""

import re

import pytest
from selenium.webdriver.common.by import By

from browser import chromium
from harness import SANITIZED, says
from serving import Server, wait_until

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


class Page:
    def __init__(self, browser):
        self.browser = browser

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.browser.execute_script(script, selector)

    def wait_for(self, selector, words):
        wait_until(lambda: any(words in text for text in self.texts(selector)))

    def click(self, selector, number=0):
        self.browser.find_elements(By.CSS_SELECTOR, selector)[number].click()

    def type(self, selector, text, number=0):
        field = self.browser.find_elements(By.CSS_SELECTOR, selector)[number]
        field.clear()
        field.send_keys(text)


@pytest.fixture(scope="module")
def page():
    with chromium() as browser:
        yield Page(browser)


def test_from_the_schema_to_a_hub_s_last_page(folder, page):
    rows = "".join(f"{MARKUP},9007199254740993,s{i},`{MARKUP}\n" for i in range(60))
    folder.build(MAPPING, t="hub,n,name,kind\n" + rows)
    with Server(folder, password=None) as server:
        page.browser.get_log("browser")
        page.browser.get(server.link)
        page.wait_for("#types", "60")
        assert server.password not in page.browser.current_url
        assert page.texts("#schema .badge") == ["60", "1"]
        page.type("#key input", MARKUP)
        page.type("#key input", "9007199254740993\n", 1)
        for drawn, left in [(26, 25), (51, 10)]:
            page.wait_for("#details > button", f"Show {left} more of 60 edges")
            assert len(page.texts("#graph .vertex")) == drawn
            page.click("#details > button")
        page.wait_for("#status", "61 vertices and 60 edges")
        assert page.texts("#details td") == [MARKUP, "9007199254740993"]
        page.click("#labels button", 1)
        page.wait_for("#status", "25 vertices and 0 edges")
        page.click("#graph circle", 3)
        page.wait_for("#status", "26 vertices and 1 edge")
        page.click("[data-view=table]")
        says(page.texts("#table td")[0], MARKUP)
        assert len(page.texts("img")) == 2 and page.browser.get_log("browser") == []


def test_the_password_and_the_query_box(server, page):
    page.browser.get(server.link)
    for reason, password in [("Give the password", "guess"), ("not the password", server.password)]:
        page.wait_for("dialog[open]", reason)
        page.type("#password", password + "\n")
    page.wait_for("#labels", "Ferry")
    page.type("#query", "UNWIND range(1, 5000) AS n RETURN n * 1.0 AS x\n")
    page.wait_for("#status", "The first 1,000 rows")
    assert page.texts("#table th, #table td")[:2] == ["x", "1.0"]
    page.type("#query", "MATCH (:Ship {id: 1})-[r]->() RETURN r\n")
    page.wait_for("#status", "2 vertices and 1 edge")
    assert sorted(page.texts("#graph .caption")) == ["Ardvey", "Fulmar"]
    for word, last in [("EXPLAIN", "estimated rows"), ("PROFILE", "ns")]:
        page.type("#query", f"{word} MATCH (s:Ship) RETURN s\n")
        page.wait_for("#table", last)
        assert page.texts("#table th")[-1] == last and page.texts("#table td")[0] == "Find"
    page.type("#query", "RETURN nothing\n")
    page.wait_for("#problem", 'no variable "nothing"')


def test_a_vertex_is_captioned_by_its_own_name(folder, page):
    mapping = "{labels: {Tea: {key: id}}, sources: {file: t.csv, vertices: {label: Tea}}}"
    folder.build(mapping, t="id,ShipName,Tea_Name\n1,Fulmar,Assam\n2,Fulmar,\n")
    with Server(folder, password=None) as server:
        page.browser.get(server.link)
        page.wait_for("#labels", "Tea")
        page.click("#labels button")
        page.wait_for("#status", "2 vertices")
        assert page.texts("#graph .caption") == ["Assam", "2"]


def test_a_key_that_is_no_property_is_shown(folder, page):
    folder.load("--nodes=P=n.csv", n=":ID,age:int\nann,3\n")
    with Server(folder, password=None) as server:
        page.browser.get(server.link)
        page.wait_for("#labels", "P")
        page.click("#labels button")
        page.wait_for("#status", "1 vertex")
        assert page.texts("#graph .caption") == ["ann"]
        page.click("#graph circle")
        page.wait_for("#details", "key()")
        assert page.texts("#details td") == ["ann", "3"]
        assert page.texts("#table td") == ['(:P key "ann" {age: 3})']


def open_page(page, server):
    page.browser.get("about:blank")
    page.browser.get(f"{server.link.partition('#')[0]}#password={server.password}")
    page.wait_for("#status", "Digest")


def test_no_view_keeps_an_earlier_result(server, page):
    open_page(page, server)
    position = "return document.querySelector('#table > div').scrollTop"
    page.type("#query", "UNWIND range(1, 900) AS n RETURN n\n")
    page.wait_for("#status", "900 rows")
    assert page.browser.execute_script(f"{position} = 500") and page.browser.execute_script(
        position
    )
    page.click("[data-view=schema]")
    page.type("#query", "UNWIND range(1, 800) AS n RETURN n\n")
    page.wait_for("#status", "800 rows")
    assert page.browser.execute_script(position) == 0
    for text, status in [
        ("RETURN nothing", "failed"),
        ("MATCH (v) WHERE false RETURN v", "0 rows"),
    ]:
        page.type("#query", "MATCH (v:Ship {id: 1}) RETURN v\n")
        page.wait_for("#status", "1 vertex")
        page.type("#query", f"{text}\n")
        page.wait_for("#status", status)
        assert page.texts("#table td, #graph .vertex") == []


def test_a_path_has_arrows_and_an_edge_its_ends(server, page):
    open_page(page, server)
    page.type("#query", "MATCH p = ()<-[r]-(:Ship {id: 1})<-[*0]-() RETURN p, r\n")
    page.wait_for("#status", "2 vertices and 1 edge")
    path, edge = page.texts("#table td")
    assert re.fullmatch(r"\(:Port.*Ardvey.*\)<-\[:BASED_AT .*\]-\(.*Fulmar.*\)", path)
    assert re.fullmatch(r"\(Fulmar\)-\[:BASED_AT .*\]->\(Ardvey\)", edge)


def test_a_vertex_counts_for_each_of_its_labels(folder, page):
    folder.write("n.csv", "id:ID,:LABEL\n1,Person;Admin\n2,Person\n3,Person;Guest\n4,\n")
    folder.run("build", "--nodes=n.csv", "-o", "store.gk")
    with Server(folder) as server:
        open_page(page, server)
        names = page.texts("#schema .vertex .caption")
        counts = dict(zip(names, page.texts("#schema .badge")))
        assert counts == {"Person": "3", "Admin": "1", "Guest": "1", "(no label)": "1"}
        page.click("#schema .badge", names.index("(no label)"))
        page.click("#details > button")
        page.wait_for("#status", "1 vertex and 0 edges")


def test_a_link_in_an_open_tab_and_a_server_that_is_gone(folder, page):
    folder.build(MAPPING, t="hub,n,name,kind\nh,1,s,Spoke\n")
    with Server(folder, password=None) as server:
        page.browser.get(f"{server.link.partition('#')[0]}#password=old")
        page.wait_for("dialog[open]", "not the password")
        page.browser.get(server.link)
        page.wait_for("#labels", "Spoke")
        assert page.texts("dialog[open]") == [] and server.password not in page.browser.current_url
    page.type("#query", "RETURN 1\n")
    page.wait_for("#problem", "graphkiln serve still runs")
