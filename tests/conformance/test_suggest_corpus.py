"""suggest finds nearly all foreign keys of a corpus, and is never wrong without saying so."""
import pytest

import generated_schemas
import public_schemas
from scoring import score

PUBLIC = ["chinook", "pokemon", "lsqb", "lsqb_plain", "openflights", "air_routes"]
SEEDS = range(140)


def suggest_and_score(folder, paths, truth):
    text = folder.run("suggest", *paths).stdout
    folder.write("mapping.yaml", text)
    folder.run("build", "mapping.yaml", "--dry-run")
    return score(text, truth)


def check(choices, missed, wanted, least_found):
    right = [choice for choice in choices if choice.right]
    links = [choice for choice in right if choice.kind == "link"]
    print(f"{wanted - len(missed)} of {wanted} references;", end=" ")
    print(
        f"{sum(choice.unsure for choice in right)} of {len(right)} right choices unsure;", end=" "
    )
    print(f"{len(choices) - len(right)} wrong")
    assert [choice.what for choice in choices if not choice.right and not choice.unsure] == []
    assert len(missed) <= (1 - least_found) * wanted, missed
    assert sum(choice.unsure for choice in right) < len(right) / 5
    return links


@pytest.mark.parametrize("name", PUBLIC)
def test_public_data(folder, shared, name):
    paths, truth = getattr(public_schemas, name)(shared / "data", folder.path)
    check(*suggest_and_score(folder, paths, truth), least_found=1)


def test_generated_schemas(folder):
    choices, missed, wanted = [], [], 0
    for seed in SEEDS:
        place = folder.path / str(seed)
        place.mkdir()
        truth = generated_schemas.generate(seed, place)
        found = suggest_and_score(folder, sorted(place.iterdir()), truth)
        choices += found[0]
        missed += found[1]
        wanted += found[2]
    links = check(choices, missed, wanted, least_found=0.95)
    assert sum(link.unsure for link in links) < len(links) / 5
