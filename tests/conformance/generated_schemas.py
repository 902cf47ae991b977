"""Seeded relational data sets, with the keys, references and types that `suggest` should find.

The truth of a data set is a dict by file name. In each entry, "keys" lists the acceptable keys,
the real one first; "references" lists the foreign keys as {"columns": [...], "to": [files]}; and
"types" lists the acceptable types of each column. A reference marked "optional" is neither
demanded nor counted wrong.
"""

import csv
import random
import re
import uuid
from collections import Counter, namedtuple
from datetime import date, datetime, timedelta

# A table is written as its name, a size from SIZES and its columns, after the tables it refers to.
# A column is `kind`, `name:kind`, `>table` or `role>table`. A final ! makes it part of a composite
# key, ? lets it be null, and * makes it a list. A table without a ! gets a key column of its own.
DOMAINS = {
    "shop": """category S name parent>category?; shipper XS name phone;
        supplier S name city zip rating; customer M full_name email zip age? created_at:time;
        employee S full_name reports_to>employee? hired_on:date level;
        product M name sku >category >supplier price units_in_stock:count tags:word*;
        order L >customer >employee? ship_via>shipper order_date:date freight:price;
        order_line L >order! line_no:serial! >product quantity unit_price:price;
        review M >product author>customer rating body:text? session_id:external;
        refund M >order_line amount:price approved_by>employee; wishlist M >customer! >product!""",
    "school": """department XS name budget:amount; building XS name floors:level built:year;
        teacher S full_name email >department mentor>teacher? salary:amount;
        student M full_name age advisor>teacher? zip class_rank:rank;
        course S title >department credits:rating prerequisites>course*;
        room S >building! room_no:serial! seats:count; section M >course >teacher >room year;
        enrollment L >student! >section! score:count?; club S name president>student;
        membership M >student! >club!; book M title dewey:decimal_code publisher_id:external;
        loan L >book borrower>student due_date:date renewals:rating""",
    "hospital": """ward S name floor:level beds:count; specialty XS name;
        doctor S full_name >specialty supervisor>doctor? phone; insurer XS name city;
        patient M full_name birth_date:date zip >insurer? allergies:word* weight:price;
        drug M name sku manufacturer_id:external; bed M >ward! bed_no:serial! is_free:flag;
        admission L >patient >bed attending_doctor>doctor admitted_at:time icd9:decimal_code;
        prescription L >admission >drug prescribed_by>doctor quantity days:count;
        interaction M >drug! other_drug>drug! severity:rating""",
    "forum": """user M username email reputation:amount age? created_at:time invited_by>user?;
        board XS name moderator>user position:rank; tag S name; badge S name level;
        thread M title >board created_by>user tags>tag* views:amount is_locked:flag;
        post L >thread author>user reply_to>post? body:text posted_at:time likes:count;
        vote L >user! >post! voted_at:time; follow M follower>user! followee>user!;
        user_badge M >user! >badge! year; message M sender>user recipient>user body:text""",
    "logistics": """country S name population:amount; carrier XS name phone rating;
        warehouse S name >country zip docks:quantity latitude; customer M name >country email;
        driver M full_name >carrier age licence_expiry:date;
        vehicle M >carrier model_year:year axles:rating device_id:external;
        shipment L >customer origin>warehouse destination>warehouse >vehicle? weight:price;
        leg L >shipment! leg_no:serial! >driver departed_at:time distance:amount;
        incident M >leg reported_by>driver severity:rating notes:text?;
        lane M from_warehouse>warehouse! to_warehouse>warehouse! days:quantity""",
    "music": """genre S name parent>genre?; label S name founded:year city;
        artist M name >label? genres>genre* members:quantity; user M username email age;
        album M title >artist release_year:year chart_rank:rank discogs_id:external;
        track L title >album >genre composer>artist? track_number:quantity seconds:amount;
        playlist M title owner>user is_public:flag; playlist_track L >playlist! >track!;
        play L >user >track played_at:time; album_rating M >user! >album! stars:rating""",
    "company": """office XS city zip floors:level; department S name >office budget:amount;
        employee M full_name email >department manager>employee? pay_grade:level hired_on:date;
        client S name phone crm_id:external; skill S name;
        project M name >client lead>employee start_date:date required_skills>skill*;
        task L title >project assigned_to>employee? priority:rating sprints:quantity*;
        employee_skill M >employee! >skill! level; assignment M >employee! >project!;
        invoice M >project amount:price fiscal_year:year is_paid:flag""",
}
SIZES = {"XS": (3, 9), "S": (8, 40), "M": (50, 300), "L": (300, 2000)}
SHORT = dict(pair.split(":") for pair in """customer:cust department:dept employee:emp product:prod
    category:cat supplier:supp manager:mgr warehouse:whse student:stud patient:pat doctor:doc
    project:proj building:bldg admission:adm vehicle:veh quantity:qty amount:amt""".split())
WORDS = """amber birch cedar delta ember fjord grove harbor iris juniper kestrel lotus maple north
    opal prairie quartz river summit timber upland violet willow yarrow zephyr""".split()
FIRST_NAMES = "Ada Ben Chen Dara Emil Fatima Gus Hana Ivan José Kofi Lena Mira Noor Omar".split()
LAST_NAMES = "Abe Brown Costa Diaz Evans Fox Gupta Haas Ito Jones Kim López O'Neil Park".split()
INT_RANGES = {"year": (1985, 2024), "count": (0, 60), "quantity": (1, 12), "rating": (1, 5),
              "age": (18, 80), "level": (1, 8), "amount": (100, 95000)}
NATURAL_KEYS = {"name", "email", "username", "sku"}
EPOCH = datetime(1970, 1, 1)

Column = namedtuple("Column", "name values types")
# The parent of a table with a composite key is the reference that the key starts with.
Table = namedtuple("Table", "file key parent", defaults=[None, None])


def plural(word):
    return re.sub(r"(?<![aeiou])y$", "ie", word) + "s"


class Conventions:
    """The naming and formatting habits that all the files of one data set share."""

    def __init__(self, rng):
        self.case = rng.choice(["snake", "snake", "snake", "camel", "pascal", "upper"])
        self.pattern = rng.choice(
            ["{}_id"] * 7 + ["{}_key", "{}_no", "{}_code", "fk_{}", "{}key", "{}id", "{}.id"])
        self.bare_id = self.pattern in ("fk_{}", "{}.id") or (
            self.pattern == "{}_id" and rng.random() < 0.5)
        self.bare_roles = rng.random() < 0.4
        self.abbreviate = rng.random() < (0.8 if self.pattern == "{}key" else 0.15)
        self.plural = rng.random() < 0.5
        self.prefix = rng.choice([""] * 6 + ["tbl_", "dim_"])
        self.null = rng.choice(["", "", "", "NULL", "\\N", "NA"])
        self.time = rng.choice(["utc", "local", "seconds", "milliseconds"])
        self.flags = rng.choice([("true", "false"), ("true", "false"), ("1", "0"), ("Y", "N")])
        self.key_kinds = rng.choice(
            [["serial"]] * 4 + [["serial", "gaps", "offset"], ["serial", "code"], ["code"],
                                ["uuid", "uuid", "serial"]])

    def spell(self, name):
        if self.case in ("snake", "upper"):
            return name.upper() if self.case == "upper" else name
        joined = "".join(word.capitalize() for word in name.split("_"))
        return joined if self.case == "pascal" else joined[0].lower() + joined[1:]

    def file(self, table, is_fact):
        prefix = "fact_" if self.prefix == "dim_" and is_fact else self.prefix
        return self.spell(prefix + (plural(table) if self.plural else table)) + ".csv"

    def column(self, name):
        return self.spell(SHORT.get(name, name) if self.abbreviate else name)

    def identifier(self, noun):
        if self.pattern == "{}.id":
            return noun.title().replace("_", "") + ".id"
        return self.spell(self.pattern.format(SHORT.get(noun, noun) if self.abbreviate else noun))

    def reference(self, role, table):
        if role and (self.bare_roles or role.endswith(("_by", "_to", "_via"))):
            return self.column(role)
        return self.identifier(role or table)


def key_values(rng, kind, table, count):
    """Return distinct values for a table's own key, and their types."""
    if kind == "uuid":
        ids = [uuid.UUID(int=rng.getrandbits(128), version=4) for _ in range(count)]
        return list(map(str, ids)), ["string"]
    if kind == "code":
        return [f"{table[:3].upper()}{row + 1:04}" for row in range(count)], ["string"]
    if kind == "gaps":
        return sorted(rng.sample(range(1, count * 2), count)), ["int"]
    start = rng.choice([100, 1001, 10248, 500000]) if kind == "offset" else 1
    return list(range(start, start + count)), ["int"]


def plain_values(rng, style, kind, count):
    """Return the values of a column that refers to no file, and their acceptable types."""
    rows = range(count)

    def ints(low, high):
        return rng.choices(range(low, high + 1), k=count)

    def words(pool=WORDS):
        return rng.choices(pool, k=count)

    if kind in INT_RANGES:
        return ints(*INT_RANGES[kind]), ["int"]
    if kind == "rank":
        return rng.sample(range(1, count + 1), count), ["int"]
    if kind == "external":
        return ints(1, rng.choice([12, 90, 900000])), ["int"]
    if kind == "price":
        return [f"{cents / 100:.2f}" for cents in ints(99, 30000)], ["float"]
    if kind == "latitude":
        return [f"{rng.uniform(-60, 70):.5f}" for _ in rows], ["float"]
    if kind == "flag":
        also = {"1": ["int"], "Y": ["string"]}.get(style.flags[0], [])
        return words(style.flags), ["bool"] + also
    if kind == "date":
        return [date.fromordinal(day) for day in ints(726000, 739000)], ["date"]
    if kind == "time":
        seconds = ints(1_420_000_000, 1_730_000_000)
        if style.time == "seconds":
            return seconds, ["datetime"]
        if style.time == "milliseconds":
            return [second * 1000 + rng.getrandbits(9) for second in seconds], ["datetime"]
        times = [EPOCH + timedelta(seconds=second) for second in seconds]
        if style.time == "utc":
            return [time.isoformat() + "Z" for time in times], ["datetime"]
        return times, ["localdatetime", "datetime"]
    # Codes that look like numbers start with a value whose leading zero shows that they are not.
    strings = {
        "zip": lambda: ["02134"] + [f"{n:05}" for n in ints(1000, 99950)[1:]],
        "decimal_code": lambda: ["005.10"] + [f"{n / 100:06.2f}" for n in ints(100, 99999)[1:]],
        "name": lambda: [f"{WORDS[n % 25]} {WORDS[n // 25]}".title()
                         for n in rng.sample(range(25 * 25), count)],
        "title": lambda: [f"The {a} of {b}".title() for a, b in zip(words(), words())],
        "text": lambda: [f"Saw the {a}, then the {b}." for a, b in zip(words(), words())],
        "full_name": lambda: [f"{a} {b}" for a, b in zip(words(FIRST_NAMES), words(LAST_NAMES))],
        "email": lambda: [f"{word}{row}@example.com" for row, word in enumerate(words())],
        "username": lambda: [f"{word}_{row}" for row, word in enumerate(words())],
        "sku": lambda: [f"SK-{n}" for n in rng.sample(range(10000, 99999), count)],
        "phone": lambda: [f"({n}) 555-01{n % 100:02}" for n in ints(201, 989)],
        "city": lambda: [word.title() + "ton" for word in words()],
        "word": words,
    }
    return strings[kind](), ["string"]


def pick_rows(rng, target_count, count):
    """Choose rows of a referenced table, often with a skew that leaves some of them unused."""
    if target_count < 6 or rng.random() < 0.4:
        return rng.choices(range(target_count), k=count)
    used = rng.sample(range(target_count), round(target_count * rng.uniform(0.5, 1)))
    return rng.choices(used, [(rank + 1) ** -0.8 for rank in range(len(used))], k=count)


def reference_columns(rng, style, role, target, key, count, is_self):
    """Return the columns that refer to `key`. A self reference points to an earlier row."""
    if is_self:
        earlier = [key[0].values[rng.randrange(row // 3 + 1)] for row in range(1, count)]
        return [Column(style.reference(role, target), [None] + earlier, key[0].types)]
    rows = pick_rows(rng, len(key[0].values), count)
    names = [part.name for part in key] if len(key) > 1 else [style.reference(role, target)]
    return [Column(name, [part.values[row] for row in rows], part.types)
            for name, part in zip(names, key)]


def add_dangling(rng, column, key):
    """Make one value in a hundred refer to a row that does not exist."""
    last = max(key.values)
    for row in rng.sample(range(len(column.values)), len(column.values) // 100):
        step = rng.randint(1, 9)
        column.values[row] = last + step if key.types == ["int"] else f"{last[:-4]}999{step}"


def as_list(rng, column):
    """Add up to three more of the column's values to each cell."""
    pool = [value for value in column.values if value is not None]
    cells = [None if value is None else "|".join(
        map(str, dict.fromkeys([value] + rng.choices(pool, k=rng.randrange(4)))))
        for value in column.values]
    if not any(cell and "|" in cell for cell in cells):
        return column
    return Column(column.name, cells, [column.types[0] + "[]"])


def serial_numbers(parents):
    """Number the rows of each parent from 1."""
    seen = Counter()
    for parent in parents:
        seen[parent] += 1
        yield seen[parent]


def make_table(rng, style, tables, table, count, specs):
    """Return a table's columns, its acceptable keys as lists of columns, and its references."""
    columns, key, other_keys, references = [], [], [], []
    if not any(spec.endswith("!") for spec in specs):
        name = style.spell("id") if style.bare_id else style.identifier(table)
        key.append(Column(name, *key_values(rng, rng.choice(style.key_kinds), table, count)))
        columns += key
    for spec in specs:
        name, link, kind, mark = re.fullmatch(r"(\w*)([:>]?)(\w*)([!?*]?)", spec).groups()
        kind = kind or name
        if link == ">":
            target = key if kind == table else tables[kind].key
            new = reference_columns(rng, style, name, kind, target, count, kind == table)
            if len(new) == 1 and mark in ("", "?") and rng.random() < 0.06:
                add_dangling(rng, new[0], target[0])
        elif kind == "serial":
            new = [Column(style.column(name), list(serial_numbers(key[0].values)), ["int"])]
        else:
            new = [Column(style.column(name), *plain_values(rng, style, kind, count))]
        if mark == "*":
            new = [as_list(rng, new[0])._replace(name=style.column(name))]
        elif mark == "?":
            for row in rng.sample(range(count), count // rng.choice([3, 5, 20])):
                new[0].values[row] = None
        elif mark == "!":
            key += new
        elif kind in NATURAL_KEYS:
            other_keys.append(new)
        if link == ">":
            names = [column.name for column in new]
            references.append({"columns": names, "to": [tables[kind].file]})
            if len(new) > 1:
                # The first part of a composite reference also refers to the parent's parent.
                references.append({**tables[kind].parent, "optional": True})
        columns += new
    return columns, [key] + other_keys, references


def choose_tables(rng, domain):
    """Parse a domain and leave out some tables that no other one refers to."""
    tables = [text.split() for text in domain.split(";")]
    wanted = rng.randint(5, len(tables) + 2)
    while len(tables) > wanted:
        used = {target for name, *specs in tables
                for target in re.findall(r">(\w+)", " ".join(specs)) if target != name}
        tables.remove(rng.choice([table for table in tables if table[0] not in used]))
    return tables


def write_table(path, columns, key, null):
    """Write one row for each key value. The rows of a composite key are sorted by it."""
    keys = zip(*(column.values for column in key))
    rows = dict(zip(keys, zip(*(column.values for column in columns))))
    with open(path, "w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(column.name for column in columns)
        for value in sorted(rows) if len(key) > 1 else rows:
            writer.writerow([null if cell is None else cell for cell in rows[value]])


def generate(seed, folder):
    """Write the data set of `seed` as CSV files in the Path `folder`, and return its truth."""
    rng = random.Random(seed)
    style = Conventions(rng)
    domain = list(DOMAINS.values())[seed % len(DOMAINS)]
    folder.mkdir(parents=True, exist_ok=True)
    tables, truth = {}, {}
    for table, size, *specs in choose_tables(rng, domain):
        low, high = SIZES[size]
        count = round(low * (high / low) ** rng.random())
        file = style.file(table, is_fact=size == "L" or specs[0].endswith("!"))
        tables[table] = Table(file)
        columns, keys, references = make_table(rng, style, tables, table, count, specs)
        tables[table] = Table(file, keys[0], references[0] if len(keys[0]) > 1 else None)
        write_table(folder / file, columns, keys[0], style.null)
        truth[file] = {
            "keys": [[column.name for column in key] for key in keys],
            "references": references,
            "types": {column.name: column.types for column in columns},
        }
    return truth
