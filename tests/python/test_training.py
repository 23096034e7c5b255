import signal
import threading

import driftline
import pytest

SMALL = {"steps": 20, "width": 16, "depth": 1, "seed": 1}


def test_pausing_looking_and_threads_change_nothing(paths, model):
    training = driftline.train(paths, threads=1, **SMALL)
    assert training.reading["groups"] == 60
    assert training.step(7)["step"] == 7
    assert training.preview().save() != model.save()
    assert training.summary()["steps"] == 7
    assert training.run()["step"] == 20
    assert training.model().save() == model.save()
    training.stop()
    with pytest.raises(driftline.DriftlineError, match="stopped"):
        training.model()


def test_a_fit_draws_its_progress_and_can_be_paused(paths, capsys):
    drawn = []

    def pause_once_drawn(_):
        drawn.append(capsys.readouterr().err)
        if "/10000000, " in drawn[-1]:
            training.pause()

    training = driftline.train(paths, steps=10**7, on_progress=pause_once_drawn)
    assert 0 < training.run()["step"] < 10**7
    assert drawn[-1].startswith("\r[")


@pytest.mark.parametrize("job", [driftline.fit, driftline.cross_validate])
def test_another_thread_runs_meanwhile_and_its_ctrl_c_ends_the_job(paths, job):
    # A test that was started in the background would otherwise ignore the signal.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        job(paths, steps=10**7)
    timer.join()


def test_cross_validation_scores_every_later_value(paths):
    scores = driftline.cross_validate(paths, model="linear", folds=3, rows=True)
    assert scores["paths"]["overall"]["count"] == len(paths) - 60
    assert set(scores["rows"]["id"]) == set(paths["id"])
    snapshots = driftline.simulate("linear", count=60, times=[0, 0.1, 0.2, 0.3])
    scores = driftline.leave_one_time_out(snapshots, steps=20, drift="affine")
    assert [score["time"] for score in scores["snapshots"]] == [0.1, 0.2]
