"""Seeded random headers and values, in spellings that neo4j-admin reads exactly."""
import datetime
import random
import struct

from import_cases import Case

LETTERS = "abXY019 ,;|'\"\\\t#:-_.(){}[]=*~^éß世😀"
NAMES = ["p", "P", "two words", "größe", "世", "dc:title", "a.b", "a-b", "n,m", "it's", "`", "7"]
ZONES = ["Europe/Berlin", "America/New_York", "Asia/Kolkata", "Australia/Lord_Howe", "UTC"]


class Writer:
    """Writes the files of one import, in the dialect that its flags ask for."""

    def __init__(self, seed, flags, joined):
        self.random = random.Random(seed)
        self.pick, self.between = self.random.choice, self.random.randint
        self.flags = flags
        given = dict(flag[2:].partition("=")[::2] for flag in flags)
        self.delimiter = given.get("delimiter", ",").replace("TAB", "\t")
        self.separator = given.get("array-delimiter", ";").replace("U+007C", "|")
        self.quote = given.get("quote", '"')
        self.given, self.joined = given, joined

    def integer(self, bits=64):
        most = 2 ** (self.pick([bits, self.between(2, bits)]) - 1)
        number = self.pick([-most, most - 1, self.random.randrange(-most, most)])
        return self.pick(["{}", "{}", "{:05}", " {} "]).format(number)

    def real(self):
        number = self.pick(
            [self.random.uniform(-1e3, 1e3), struct.unpack("d", self.random.randbytes(8))[0]]
        )
        if number != number or self.between(0, 9) == 0:
            return self.pick(["NaN", "Infinity", "-Infinity", "+Infinity", "-0.0", "1.", ".5", "7"])
        text = self.pick([repr(number), f"{number:+.3E}", f"{number:.25g}", number.hex()])
        return text + self.pick(["", "", "", *"fFdD"])

    def single(self):
        """A float that 32 bits hold exactly."""
        return str(self.between(-9999, 9999) / 64) + self.pick(["", "f"])

    def text(self):
        text = "".join(self.random.choices(LETTERS, k=self.between(0, 8)))
        if "multiline-fields" in self.given and self.between(0, 3) == 0:
            return text + self.pick(["a\nb", "a\r\nb", "a\rb"])
        return text

    def date(self, years=(1, 9998)):
        day = datetime.date(self.between(*years), 1, 1) + datetime.timedelta(self.between(0, 365))
        year, quarter = f"{day.year:04}", (day.month + 2) // 3
        of_quarter = (day - datetime.date(day.year, 3 * quarter - 2, 1)).days + 1
        week = day.isocalendar()
        parts = self.pick(
            [
                [year, f"{day.month:02}", f"{day.day:02}"],
                [f"{week.year:04}", f"W{week.week:02}", str(week.weekday)],
                [year, f"Q{quarter}", f"{of_quarter:02}"],
                [year, f"{day:%j}"],
            ]
        )
        parts = parts[: self.pick([1, 2, 3, 3, 3])]
        short = f"{year}-{day.month}-{day.day}"
        return self.pick(["-".join(parts), "".join(parts), "+" + "-".join(parts), short])

    def clock(self, hours=(0, 23)):
        parts = [self.between(*hours), self.between(0, 59), self.between(0, 59)]
        parts = parts[: self.pick([1, 2, 3, 3])]
        mark, width = self.pick([(":", 2), (":", 2), ("", 2), (":", 1)])
        text = mark.join(f"{part:0{width}}" for part in parts)
        if len(parts) == 3 and self.between(0, 1):
            text += self.pick(".,") + f"{self.between(0, 10**9 - 1):09}"[: self.between(1, 9)]
        return text

    def offset(self):
        hours = f"{self.pick('+-')}{self.between(0, 17):02}"
        return self.pick(["", "Z", hours, hours + "30", hours + ":45"])

    def datetime(self):
        """The hours in a zone are those at which no clocks change."""
        day, clock = self.date((1980, 2024)), self.clock((5, 22))
        return self.pick(
            [
                day,
                f"{day}T{clock}",
                f"{day}T{clock}[{self.pick(ZONES)}]",
                f"{self.date((2, 9997))}T{self.clock()}{self.offset() or 'Z'}",
            ]
        )

    def duration(self):
        units = sorted(self.random.sample(range(7), self.between(1, 4)))
        text = "P"
        for unit in units:
            fraction = self.pick(["", ".5", ",25"]) if unit == units[-1] else ""
            text += "T" * (unit > 3 and "T" not in text)
            text += f"{self.between(-99, 99)}{fraction}{'YMWDHMS'[unit]}"
        date = f"{self.between(0, 9999):04}-{self.between(0, 12):02}-{self.between(0, 28):02}"
        like_a_date = self.pick([f"P{date}", f"P{date}T04:05:06.5", "PT0405", "P00010203T040506"])
        return self.pick(["", "", "-"]) + self.pick([text, text, text.lower(), like_a_date])

    def point(self, system):
        names = ["longitude", "latitude", "height"] if "wgs" in system else "xyz"
        members = [f"{name}:{self.random.uniform(-90, 90)}" for name in names]
        members = members[: 2 + ("3d" in system)] + self.pick([[], [f"crs:'{system}'"]])
        self.random.shuffle(members)
        return "{" + self.pick([",", ", "]).join(members) + "}"

    def column(self):
        """A type as a header has it, and a function that gives a field of it."""
        system = self.pick(["cartesian", "cartesian-3d", "wgs-84", "wgs-84-3d"])
        kinds = {
            "byte": lambda: self.integer(8),
            "short": lambda: self.integer(16),
            "int": lambda: self.integer(32),
            "long": self.integer,
            "float": self.single,
            "double": self.real,
            "boolean": lambda: self.pick(["true", "false", "True", "FALSE"]),
            "char": lambda: self.pick("aé世,;\"'"),
            "string": self.text,
            "date": self.date,
            "localtime": self.clock,
            "time": lambda: self.clock() + self.offset(),
            "localdatetime": lambda: f"{self.date()}T{self.clock()}",
            "datetime": self.datetime,
            "duration": self.duration,
            "point": lambda: self.point(system),
        }
        kind = self.pick([*kinds, "string", "string"])
        options = {
            "time": "{timezone:-03:30}",
            "datetime": f"{{timezone:{self.pick(ZONES[:-1])}}}",
            "point": f"{{crs:{system}}}",
        }.get(kind, "") * self.between(0, 1)
        word, item = self.pick([kind, kind.upper(), kind.title()]), kinds[kind]
        if kind in ("byte", "char") or self.between(0, 2):
            return word + options, item
        return f"{word}[]{options}", lambda: self.separator.join(
            item() for _ in range(self.between(1, 3))
        )

    def field(self, text):
        if text is None:
            return ""
        special = {self.delimiter, self.quote, "\n", "\r"}
        if text and not special & set(text) and self.between(0, 3):
            return text
        if "legacy-style-quoting" in self.given:
            text = text.replace("\\", "\\\\")
            text = text.replace(self.quote, self.pick(["\\", self.quote]) + self.quote)
        else:
            text = text.replace(self.quote, 2 * self.quote)
        return self.quote + text + self.quote

    def table(self, header, rows):
        """Adds random properties to the columns that are given."""
        names = self.random.sample(NAMES, self.between(6, len(NAMES)))
        columns = [self.column() for _ in names]
        lines = [header + [f"{name}:{kind}" for name, (kind, _) in zip(names, columns)]]
        for row in rows:
            values = [value() if self.between(0, 7) else None for _, value in columns]
            extra = ["more"] * ("ignore-extra-columns" in self.given)
            # Neo4j misreads a short row whose last field is empty, or is trimmed to nothing.
            short = values[:-1] if (values[-2] or "").strip() else values
            lines.append(row + self.pick([values, values, values + extra, short]))
        end = self.pick(["\n", "\r\n"])
        return "".join(self.delimiter.join(map(self.field, line)) + end for line in lines)

    def space(self, name):
        """The cells of an id's parts, and some ids."""
        whole = self.given.get("id-type") == "integer"
        if not whole and self.between(0, 2) == 0:
            ids = [[left, right] for left in ("a", "ab", "é") for right in ("bc", "c", "0")]
            if self.joined:
                ids.remove(["ab", "c"])
            return [f"left:ID({name})", f"right:ID({name})"], ids
        if whole or self.between(0, 1):
            ids = [[str(number)] for number in self.random.sample(range(2**50), 9)]
            return [f"id:ID({name})" + "{id-type:long}" * (not whole)], ids
        ids = [[f"k{i}{self.text()}z"] for i in range(9)]
        return [self.pick(["id", ""]) + f":ID({name})"], ids

    def case(self):
        spaces = {name: self.space(name) for name in "AB"}
        files = {}
        for name, (cells, ids) in spaces.items():
            labels = [self.random.sample(["Red", "É", "a b"], self.between(0, 2)) for _ in ids]
            rows = [
                [*key, str(i), self.separator.join(own) or None]
                for i, (key, own) in enumerate(zip(ids, labels))
            ]
            files[name] = self.table([*cells, "row:int", ":LABEL"], rows)
        header, ends = [], []
        for word, name in [("START_ID", self.pick("AB")), ("END_ID", self.pick("AB"))]:
            ends.append([["".join(key)] if self.joined else key for key in spaces[name][1]])
            header += [f":{word}({name})"] * len(ends[-1][0])
        types = 4 * [None] + self.random.choices(["S", "t t"], k=8)
        rows = [[*self.pick(ends[0]), *self.pick(ends[1]), kind] for kind in types]
        files["r"] = self.table([*header, ":TYPE"], rows)
        groups = ["--nodes=A=A.csv", "--nodes=B.csv", "--relationships=R=r.csv"]
        return Case(*self.flags, *groups, **files)


def random_case(seed, flags=(), joined=False):
    """With `joined`, an end has a composite id in one column. Neo4j takes one style at a time."""
    return Writer(seed, flags, joined).case()
