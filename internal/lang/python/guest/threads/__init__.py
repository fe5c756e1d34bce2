"""Makes tasks of threads: starting one spawns an actor, and a blocking call ends a step.

Only the lock, the simple queue and a few methods of Thread are replaced. Conditions, events,
queues and executors are the standard library's own, on top of these.
"""
