"""Plays many games with bots, and turns what happened into figures with intervals.

A host with workers of its own, such as a browser, needs only these steps. None of them uses a
thread, a process, a file or an optional library.

    plans = plans.plans_for([base, variant], None, ("greedy",), rotate=False, seed=0, limit=100_000)
    batch = batches.play_batch(plans, range(0, 20), seconds=5)       # 1. in any worker
    so_far = so_far.merged(batch)                                    # 2. in any order
    results.comparison_of([base, variant], plans, so_far, 1_000)     # 3. whenever it is wanted

`base` and `variant` are `Rules`, and `so_far` starts as `batches.Batch.empty(2)`. Plans and batches
can be pickled. Give each game's number to one batch only. A batch that runs out of time holds the
first `batch.games` of its numbers. `running.run` does steps 1 and 2 for a pool or a cluster.

A verdict's risk holds for one look. To stop a run because a figure has just become `changed` makes
luck more likely, so stop by games or by time.
"""
