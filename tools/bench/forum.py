"""Writes a social network for timing queries: forum.py DIR [SCALE [SEED]]

At scale 1 it has 30,000 people, 1,200,000 messages and about 8 million edges of ten types. Degrees
are skewed, and friends tend to share a city, so there are triangles. The same arguments give the
same bytes.
"""
import datetime
import random
import sys
from pathlib import Path
from typing import Iterable

folder = Path(sys.argv[1])
scale = float(sys.argv[2]) if len(sys.argv) > 2 else 1
rng = random.Random(int(sys.argv[3]) if len(sys.argv) > 3 else 1)
COUNTRIES, CITIES, TAGS = 100, 1000, 10000
PEOPLE, FORUMS, MESSAGES = (max(50, int(n * scale)) for n in (30000, 40000, 1200000))
POSTS = MESSAGES // 3
DAYS = [str(datetime.date(2010, 1, 1) + datetime.timedelta(n)) for n in range(3650)]
WORDS = [
    "".join(rng.choice("bcdfghklmnprstvz") + rng.choice("aeiou") for _ in range(rng.randint(2, 4)))
    for _ in range(20000)
]


def skewed(n: int, power: float) -> int:
    return int(n * rng.random() ** power)


def key(n: int) -> int:
    """Keys are distinct and scattered, so that none is a row number."""
    return (n * 0x2545F491 + 12345) & 0x7FFFFFFF


def words(n: int) -> str:
    return " ".join(WORDS[skewed(len(WORDS), 3)] for _ in range(n))


def write(name: str, header: str, rows: Iterable[Iterable[object]]) -> None:
    with open(folder / f"{name}.csv", "w") as out:
        out.write(header + "\n")
        out.writelines(",".join(map(str, row)) + "\n" for row in rows)


def edges(name: str, pairs: Iterable[tuple[int, int]]) -> None:
    write(name, "source,target", ((key(a), key(b)) for a, b in dict.fromkeys(pairs)))


folder.mkdir(parents=True, exist_ok=True)
home = [skewed(CITIES, 3) for _ in range(PEOPLE)]
residents: dict[int, list[int]] = {}
for person, city in enumerate(home):
    residents.setdefault(city, []).append(person)

friendships = {}
for _ in range(PEOPLE * 20):
    a = skewed(PEOPLE, 1.6)
    b = rng.choice(residents[home[a]]) if rng.random() < 0.5 else skewed(PEOPLE, 1.6)
    if a != b:
        friendships[min(a, b), max(a, b)] = rng.choice(DAYS)

write("Country", "id,name", ((key(i), f"{words(1)}{i}") for i in range(COUNTRIES)))
write("City", "id,name", ((key(i), f"{words(1)}{i}") for i in range(CITIES)))
write("Tag", "id,name", ((key(i), f"{words(1)}{i}") for i in range(TAGS)))
write("Forum", "id,title", ((key(i), words(4)) for i in range(FORUMS)))
write(
    "Person",
    "id,name,gender,age",
    ((key(i), words(2), rng.choice("fm"), rng.randint(16, 80)) for i in range(PEOPLE)),
)
write(
    "Message",
    "id,text,lang,score,created",
    (
        (key(i), words(rng.randint(2, 9)), WORDS[skewed(12, 2)], skewed(2000, 3), rng.choice(DAYS))
        for i in range(MESSAGES)
    ),
)
write(
    "KNOWS", "source,target,since", ((key(a), key(b), day) for (a, b), day in friendships.items())
)
edges("PART_OF", ((i, skewed(COUNTRIES, 2)) for i in range(CITIES)))
edges("LIVES_IN", enumerate(home))
edges("INTEREST", ((i, skewed(TAGS, 3)) for i in range(PEOPLE) for _ in range(rng.randint(1, 40))))
edges("MEMBER", ((skewed(FORUMS, 2), skewed(PEOPLE, 1.5)) for _ in range(FORUMS * 30)))
edges("HOLDS", ((skewed(FORUMS, 1.5), i) for i in range(POSTS)))
edges("CREATOR", ((i, skewed(PEOPLE, 2)) for i in range(MESSAGES)))
edges("REPLY_OF", ((i, skewed(i, 1.5)) for i in range(POSTS, MESSAGES)))
edges("TAGGED", ((i, skewed(TAGS, 3)) for i in range(MESSAGES) for _ in range(rng.randint(0, 3))))
edges("LIKES", ((skewed(PEOPLE, 1.5), skewed(MESSAGES, 2)) for _ in range(MESSAGES)))
