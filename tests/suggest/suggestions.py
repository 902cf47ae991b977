"""Runs suggest, and builds what it prints."""
import re

import yaml


def suggest(folder, **files):
    """Writes the files, which are CSV unless their names say otherwise. Returns the mapping."""
    for name, content in files.items():
        folder.write(name if "." in name else f"{name}.csv", content)
    names = [path for path in sorted(folder.path.iterdir()) if path.suffix not in (".gk", ".yaml")]
    result = folder.run("suggest", *(path.name for path in names))
    folder.shown = result.stderr
    folder.write("mapping.yaml", result.stdout)
    folder.run("build", "mapping.yaml", "-o", "store.gk", "--force")
    return result.stdout


def table(header, rows):
    return f"{header}\n" + "".join(f"{row}\n" for row in rows)


def doubts(text):
    return "".join(line for line in text.splitlines(True) if "# Unsure" in line)


def switch(text, words):
    """Takes the other reading under the doubt with these words, in place of the setting's own."""
    above, indent, other, below = re.search(
        rf"(?s)(.*?\n)( *)# Unsure: [^\n]*{re.escape(words)}[^\n]*:\n\2# ([^\n]*\n)(.*)", text
    ).groups()
    replaced = re.sub(rf"^{indent}{other.split(':')[0]}:.*\n", "", below, count=1, flags=re.M)
    return above + indent + other + (below if other.startswith("- {") else replaced)


def source(text, number=0):
    return yaml.safe_load(text)["sources"][number]


def keys(folder):
    return {
        name: [part["name"] for part in space["key"]]
        for name, space in folder.info()["key_spaces"].items()
    }


def links(folder):
    """Each kind of edge, with the labels of its ends."""
    query = "MATCH (a)-[r]->(b) RETURN DISTINCT labels(a)[0], type(r), labels(b)[0]"
    return {tuple(row) for row in folder.query(query)}
