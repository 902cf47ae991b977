"""OpenFlights has no headers, \\N for nothing, and routes to airports that it does not list."""
import json

MAPPING = """
    labels:
      Airport: {key: id, types: {id: int, lat: float, lon: float, altitude: int, utc: float}}
    edge_types:
      ROUTE: {types: {airline_id: int, stops: int}}
    sources:
      - name: airports
        header: [id, name, city, country, iata, icao, lat, lon, altitude, utc, dst, zone, kind, by]
        nulls: ['\\N']
        vertices: [{label: Airport}]
      - name: routes
        header: [airline, airline_id, from, from_id, to, to_id, codeshare, stops, equipment]
        nulls: ['\\N']
        edges:
          - {type: ROUTE, from: {label: Airport, key: from_id}, to: {label: Airport, key: to_id}}
    """


def test_every_route_is_stored_or_rejected(folder, shared):
    binds = [
        f"--bind={name}={shared}/data/openflights/{name}.dat" for name in ("airports", "routes")
    ]
    folder.build(MAPPING, *binds, "--max-bad-rows", 892, "--rejects", "bad.jsonl")
    assert folder.counts() == {"Airport": 7698, "ROUTE": 66771}
    kinds = [json.loads(line)["kind"] for line in folder.read("bad.jsonl").splitlines()]
    assert (len(kinds), kinds.count("empty_end"), kinds.count("dangling")) == (892, 423, 469)
