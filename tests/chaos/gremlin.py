"""Sets off faults just as the commands that they hurt arrive, so that each one counted has struck."""

import resource
import shutil
import subprocess
import sys
import threading
from collections import Counter

from tests.making import PLACING

_LEAKS = ("There are 0 of a max of 20 players online: ", "Saved the game", "Test passed", "The time is 5", "")


class Gremlin:
    def __init__(self, sandbox, random, config, backup):
        self._sandbox, self._random, self._config, self._backup = sandbox, random, config, backup
        self._daemon, self._timers = None, []
        self.struck = Counter()
        self.restores = 0

    def maybe_strike(self, command):
        saving, placing = "save-all" in command, bool(PLACING.search(command))
        if self._random.random() > (0.4 if saving else 0.04):
            return
        faults = self._sandbox.faults
        choices = [
            (3, "dropped connection", lambda: faults.drop_connection("", after_running=self._coin())),
            (
                3,
                "leaked reply",
                lambda: faults.leak_replies("", 1, self._random.choice(_LEAKS), self._coin()),
            ),
            (2, "server crash", self._crash),
            (1, "paused server", faults.pause),
            (0.3, "restored backup", self._restore),
            (1 * self._sandbox.saving, "backup's save-off", self._save_off),
            (1.5 * self._daemon_is_writing(), "kill -9 of the daemon", self._kill_daemon),
            (1.5 * self._daemon_is_writing(), "full disk", self._fill_disk),
            (4 * placing, "dropped command", lambda: faults.drop_command("")),
            (4 * saving, "failed save", lambda: faults.fail_saves(1, self._coin(), self._coin())),
            (2 * saving, "torn region", lambda: faults.tear_regions(1, 0.05)),
            (1 * saving, "slow save", self._slow_save),
        ]
        ((_, name, strike),) = self._random.choices(choices, [weight for weight, _, _ in choices])
        self.struck[name] += 1
        strike()

    def start_daemon(self):
        """While it is down or starting, the test's own process is the writer: two processes at once."""
        if self._daemon is None or self._daemon.poll() is not None:
            command = [sys.executable, "-m", "mcmason", "serve", "--config", self._config]
            self._daemon = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
            next(line for line in self._daemon.stderr if line.startswith("ready"))
            threading.Thread(target=_drain, args=[self._daemon.stderr], daemon=True).start()

    def calm(self):
        while self._timers:
            self._timers.pop().join()
        self._sandbox.faults.clear()

    def close(self):
        self.calm()
        if self._daemon:
            self._kill_daemon()

    def _coin(self):
        return self._random.random() < 0.5

    def _soon(self, action):
        timer = threading.Timer(self._random.uniform(0.01, 0.2), action)
        self._timers.append(timer)
        timer.start()

    def _daemon_is_writing(self):
        return self._daemon is not None and self._daemon.poll() is None

    def _kill_daemon(self):
        self._daemon.kill()
        self._daemon.wait()

    def _crash(self):
        self._sandbox.crash()
        self._soon(self._sandbox.start)

    def _restore(self):
        self._sandbox.crash()
        self.restores += 1
        shutil.rmtree(self._sandbox.folder / "world")
        shutil.copytree(self._backup, self._sandbox.folder / "world")
        self._soon(self._sandbox.start)

    def _save_off(self):
        def save_on():
            with self._sandbox.lock:
                if self._sandbox.running:
                    self._sandbox.run("save-on")

        self._sandbox.run("save-off")
        self._soon(save_on)

    def _slow_save(self):
        self._sandbox.faults.slow_save(0.1)
        self._soon(lambda: self._sandbox.faults.slow_save(0))

    def _fill_disk(self):
        """The daemon can write no file for a while, and the server's next save fails."""
        daemon = self._daemon

        def limit(size):
            if daemon.poll() is None:
                resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

        limit(0)
        self._sandbox.faults.fail_saves(1, logged=False, forgotten=True)
        self._soon(lambda: limit(resource.RLIM_INFINITY))


def _drain(log):
    with log:
        for line in log:
            if not line.startswith(("warning:", "job ", "stopped")):
                sys.stderr.write(line)
