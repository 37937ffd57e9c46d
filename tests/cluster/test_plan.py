import pytest

from titlesmith import TitlesmithError
from titlesmith.cluster.plan import Plan, plan_workers


@pytest.mark.parametrize(
    ("nodes", "device", "threads", "plan"),
    [
        ([{"CPU": 2}], "auto", None, Plan(1, 2)),
        ([{"CPU": 6}], "auto", None, Plan(2, 3)),
        ([{"CPU": 1}, {"CPU": 1}], "cpu", None, Plan(2, 1)),
        ([{}, {"CPU": 16}, {"CPU": 9, "GPU": 1}], "cpu", None, Plan(6, 4)),
        ([{"CPU": 16}, {"CPU": 16}], "cpu", 6, Plan(2, 3)),
        ([{"CPU": 16}, {"CPU": 16, "GPU": 2}], "cuda", None, Plan(2, 4, 1)),
        ([{"CPU": 16, "GPU": 8}], "cuda", None, Plan(8, 2, 1)),
    ],
)
def test_workers_are_as_large_as_leaves_little_idle(nodes, device, threads, plan):
    assert plan_workers(nodes, device, threads) == plan


@pytest.mark.parametrize(("nodes", "device", "cause"), [([{"CPU": 8}], "cuda", "no GPU"), ([{}], "cpu", "no CPUs")])
def test_work_that_could_never_start_is_refused(nodes, device, cause):
    with pytest.raises(TitlesmithError, match=cause):
        plan_workers(nodes, device, None)
