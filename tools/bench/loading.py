"""Loads each workload with graphkiln and with every peer."""
from functools import partial

from contest import Contest
from graphs import GRAPHS
from measure import Failed, say
from peers import LOADERS
from results import Load, Results


def loading(contest: Contest, results: Results) -> None:
    counts = {}
    for graph in map(contest.workload, GRAPHS):
        ours = contest.ours(lambda program: program.load(graph.mapping))
        counts[graph.name] = contest.program.verified_counts(ours.run)
        results.loads.append(Load.of(graph.name, "graphkiln", ours.run))
        if ours.before:
            results.loads.append(Load(graph.name, "baseline", ours.before))
    for name in GRAPHS if contest.peers.installed else []:
        for peer in LOADERS:
            graph = contest.workload(name)  # The last peer may have pushed it out of the cache.
            say(f"  {graph.name}: {peer}")
            try:
                run = contest.theirs(partial(contest.peers.load, peer, graph))
                assert run
                held = contest.peers.counts(peer, graph, run)
                if held != counts[graph.name]:
                    raise Failed(f"{peer} holds {held}, and graphkiln {counts[graph.name]}")
                results.loads.append(Load.of(graph.name, peer, run))
            except Failed as failure:
                say(str(failure))
                results.loads.append(Load(graph.name, peer, None))
