"""Logs are read on all cores, and the output is that of one core. Little is kept of each."""

import json
import os
import unittest

from harness import HEADER, Case, frames_of, jittery, rows


def one_core():
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])


@unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "needs two cores")
class ManyLogs(Case):
    def setUp(self):
        """Long logs stand before short ones, which are finished first."""
        super().setUp()
        self.names = [f"logs/{'ab'[number // 30]}/{number:02}.csv" for number in range(60)]
        for number, name in enumerate(self.names):
            self.write(name, HEADER + rows(jittery(300, 10 + number / 50, number)) * (100 if number % 25 == 0 else 1))

    def both_ways(self, *arguments, status=0):
        one, many = (self.frametail(*arguments, status=status, preexec_fn=limit) for limit in (one_core, None))
        self.assertEqual((many.stdout, many.stderr), (one.stdout, one.stderr))
        return many

    def test_each_command_keeps_the_order(self):
        table = self.both_ways("report", "--csv", "logs/a", "logs/b", "--min", "avg_fps=95", status=1).stdout
        self.assertEqual([line.split(",")[0] for line in table.splitlines()[1:]], self.names)
        self.assertIn("slower", self.both_ways("compare", "logs/a", "--vs", "logs/b").stdout)
        self.assertEqual(self.both_ways("history", "logs", "--json").stdout.count('"avg_fps"'), 60)

    def test_one_log_is_decoded_and_counted_side_by_side(self):
        parts = [
            f"# mark scene {number}\n" + rows(jittery(900, 8 + number % 5, number) + [90], pid=7 + number // 20) + "x\n"
            for number in range(30)
        ]
        self.write("long.csv", HEADER + "".join(parts))
        log = json.loads(self.both_ways("report", "long.csv", "--json", "--hitches").stdout)["logs"][0]
        self.assertEqual((frames_of(log), log["skipped_rows"], len(log["hitches"])), (30 * 901, 30, 30))
        self.assertEqual(log["sections"][-1]["name"], "scene 29")

    def test_faults_come_in_the_order_of_the_logs(self):
        for number in (1, 7, 40):
            self.write(self.names[number], "no log\n")
        self.assertRegex(self.both_ways("report", "logs/a", "logs/b", status=3).stderr, "(?s)01.csv.*07.csv.*40.csv")
        errors = self.both_ways("compare", "logs/a", "--vs", "logs/b", status=3).stderr
        self.assertEqual(("01.csv" in errors, "07.csv" in errors), (True, False))

    def test_a_pipe_after_a_fault_is_not_waited_for(self):
        self.write("bad.csv", (HEADER + "x\n") * 500)
        os.mkfifo(self.dir / "silent")
        keeper = os.open(self.dir / "silent", os.O_RDWR)
        self.addCleanup(os.close, keeper)
        os.write(keeper, b"10\n")
        self.assertIn("bad.csv", self.refusal("compare", "logs/a", "bad.csv", "--vs", "silent"))
        os.set_blocking(keeper, False)
        self.assertEqual(os.read(keeper, 9), b"10\n")


class Memory(Case):
    def peak_kib(self, *arguments):
        with open(self.dir / "out", "w", encoding="utf-8") as out:
            _, status, usage = os.wait4(self.spawn(*self.program, *arguments, stdout=out, preexec_fn=one_core).pid, 0)
        self.assertEqual(status, 0)
        return usage.ru_maxrss

    def test_a_further_run_takes_far_less_than_its_monitor(self):
        """A monitor takes 150 KiB however short its log is. On one core no logs are read ahead."""
        few, many = 100, 600
        self.env["ASAN_OPTIONS"] = self.env.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=1"
        for count in (few, many):
            for number in range(count):
                self.write(f"{count}/{'ab'[number % 2]}/{number}.csv", HEADER + rows(jittery(120, 10, number)))
        for command in (
            "compare {0}/a --vs {0}/b --json",
            "compare {0} --layout {{config}} --html -",
            "trend {0}/a {0}/b",
        ):
            with self.subTest(command):
                low, high = (self.peak_kib(*command.format(count).split()) for count in (few, many))
                self.assertLess((high - low) / (many - few), 60)
