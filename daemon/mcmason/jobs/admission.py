"""Admitting a job: settling its build and revisions, or the job that it reverts, and checking it."""

from pathlib import Path

from mcmason.errors import InputError, RefusedError
from mcmason.jobs.builds import Revision
from mcmason.jobs.checks import check_job, skip_unknown_blocks
from mcmason.jobs.config import Policy
from mcmason.jobs.journal import Journal
from mcmason.jobs.orders import Order
from mcmason.jobs.queue import Job
from mcmason.jobs.stage import Stage
from mcmason.volume import format_position


def admit(job: Job, journal: Journal, stage: Stage, policy: Policy) -> Job:
    """Done when the job's turn comes, since the jobs queued before it change the answer."""
    order = job.order
    if order.skip_unknown and order.revision:
        order.warnings += skip_unknown_blocks(order.revision, journal, stage.session)
        journal.jobs.update(job.id, request=order)
    if order.kind in ("undo", "redo"):
        _resolve_revert(job, journal)
    else:
        _resolve_revisions(job, journal)
    routes = stage.routes(order.placer, dry_run=True, checkpoint=lambda: None)
    warnings = order.warnings + check_job(journal.jobs.get(job.id), journal, stage, routes, policy)
    journal.jobs.update(job.id, admitted=True, effort=job.effort.model_copy(update={"warnings": warnings}))
    return journal.jobs.get(job.id)


def _resolve_revisions(job: Job, journal: Journal) -> None:
    order, name = job.order, job.build or ""
    head = journal.builds.head(name)
    if order.revision is None:
        # After a remove with conflicts the build is gone, but --force can still finish the job.
        if order.kind == "reset" or not journal.builds.holdings(name):
            head = journal.builds.standing(name)
        after = head if order.kind == "reset" else None
    else:
        after = journal.builds.revision(order.revision)
        if order.plan and journal.jobs.get(order.plan).revision_before != (head and head.id):
            raise RefusedError(f"{name} has changed since plan {order.plan} was made.", "Make a new plan.")
        if head:
            _check_succession(order, head, after)
            after = head if (head.tiles, head.details) == (after.tiles, after.details) else after
    journal.jobs.update(job.id, revision_before=head and head.id, revision_after=after and after.id)


def _check_succession(order: Order, head: Revision, new: Revision) -> None:
    old, details = head.details, new.details
    renamed = old.front == details.front and not Path(old.source).exists()
    if old.source != details.source and not order.named and not renamed:
        rename = "Rename one of the files." if order.front == "folder" else ""
        raise RefusedError(
            f"The build {head.build!r} already comes from another file, {old.source}.",
            rename
            or f"Choose another name with --name, or pass --name {head.build!r} to replace that build.",
        )
    if (old.dimension, old.at) != (details.dimension, details.at) and not order.move:
        raise RefusedError(
            f"The build {head.build!r} already stands at {format_position(old.at)} in {old.dimension}.",
            "Pass --move to move it, or another --name to build a copy.",
        )


def _resolve_revert(job: Job, journal: Journal) -> None:
    root, backward = _named_root(job, journal) if job.order.job is not None else _latest_root(job, journal)
    head = journal.builds.head(root.build or "")
    present = head and head.id
    source, destination = root.revision_before, root.revision_after
    if backward:
        source, destination = destination, source
    journal.jobs.update(
        job.id,
        root=root.id,
        backward=backward,
        build=root.build,
        revision_before=present,
        revision_after=destination if present == source and not job.order.scope else present,
    )


def _latest_root(job: Job, journal: Journal) -> tuple[Job, bool]:
    backward = job.order.kind == "undo"
    last = journal.jobs.latest_run(job.id)
    if last and last.root and last.backward == backward and last.state == "conflicts" and job.order.force:
        return journal.jobs.get(
            last.root
        ), backward  # --force means "those conflicts too", not the job before
    if root := journal.jobs.latest_root(undone=not backward):
        return root, backward
    raise InputError(f"There is nothing to {job.order.kind}.", "`mcmason history` lists the jobs.")


def _named_root(job: Job, journal: Journal) -> tuple[Job, bool]:
    named = journal.jobs.get(job.order.job or 0)
    if not journal.changes.begun(named.id):
        raise InputError(
            f"Job {named.id} changed nothing: it is {named.state}.", "`mcmason history` lists the jobs."
        )
    root = journal.jobs.get(named.root) if named.root else named
    backward = (job.order.kind == "undo") != named.backward
    if not backward and journal.jobs.latest_run(job.id, root.id) is None:
        raise InputError(
            f"Job {root.id} has not been undone.", f"To repair it, run `mcmason reset {root.build}`."
        )
    return root, backward
