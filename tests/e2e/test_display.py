"""Animation error, displayed and dropped frames, latency, present modes, bad pacing, and --prometheus."""

import csv
import io
import json
import random
import re
import statistics
import subprocess

from harness import Case, jittery, lasting, needs, recording, words

OLD_HEADER = "Application,ProcessID,SwapChainAddress,Dropped,MsBetweenPresents,MsInPresentAPI,MsUntilDisplayed"
OLD_HEADER += ",MsBetweenDisplayChange\n"


def trace(count, seed):
    """Frames with the moments at which each began, was presented and was shown; every seventh is dropped."""
    chance, start, frames = random.Random(seed), 0.0, []
    for number in range(count):
        present = start + chance.uniform(9, 12)
        shown = None if number % 7 == 3 else present + chance.uniform(4, 9)
        frames.append({"start": start, "present": present, "in_present": chance.uniform(0.1, 2), "shown": shown})
        start = present + frames[-1]["in_present"]
    return frames


def errors_ms(frames):
    shown = [frame for frame in frames if frame["shown"]]
    return [abs(now["start"] - last["start"] - now["shown"] + last["shown"]) for last, now in zip(shown, shown[1:])]


def old_cells(frames):
    last_shown = frames[0]["shown"]
    for last, frame in zip(frames, frames[1:]):
        display = [frame["shown"] - frame["present"], frame["shown"] - last_shown] if frame["shown"] else [0, 0]
        last_shown = frame["shown"] or last_shown
        yield [int(not frame["shown"]), frame["present"] - last["present"], frame["in_present"], *display]


def old_rows(frames, name="Game.exe,7"):
    return [f"{name},0x10," + ",".join(f"{round(cell, 4)}" for cell in cells) + "\n" for cells in old_cells(frames)]


class AnimationError(Case):
    def error_ms(self, text, name="log.csv"):
        return self.report(self.write(name, text), "--process", "Game")["metrics"]["animation_error_ms"]

    def test_it_is_derived_for_each_stream_from_the_time_in_present(self):
        game, other = trace(700, 1), trace(700, 2)
        mixed = [row for pair in zip(old_rows(game), old_rows(other, "Other.exe,8")) for row in pair]
        self.assertAlmostEqual(self.error_ms(OLD_HEADER + "".join(mixed)), statistics.mean(errors_ms(game[2:])), 3)

    def test_it_is_derived_from_version_two_and_from_capframex(self):
        frames = trace(700, 1)
        text = "Application,CPUBusy,CPUWait,DisplayLatency,DisplayedTime\n" + "".join(
            f"Game.exe,{each['present'] - each['start']},{each['in_present']},"
            + (f"{each['shown'] - each['start']},11\n" if each["shown"] else "0,0\n")
            for each in frames
        )
        self.assertAlmostEqual(self.error_ms(text), statistics.mean(errors_ms(frames)), 3)
        data = dict(zip(OLD_HEADER.strip().split(",")[3:], map(list, zip(*old_cells(frames)))))
        capture = {
            "Info": {"ProcessName": "Game.exe"},
            "Runs": [{"CaptureData": {**data, "AnimationError": [0] * 699}}],
        }
        self.assertAlmostEqual(self.error_ms(json.dumps(capture), "c.json"), statistics.mean(errors_ms(frames[2:])), 3)

    def test_missing_rows_add_no_error_of_their_own(self):
        frames = trace(700, 1)
        shown_only = [row for row in old_rows(frames) if row.split(",")[3] == "0"]
        found = self.report(self.write("log.csv", OLD_HEADER + "".join(shown_only)))["sensors"]["animation_error_ms"]
        self.assertLessEqual(found["max"], max(errors_ms(frames)) + 0.01)

    def test_it_is_unknown_with_faulty_display_times_and_with_unmarked_generation(self):
        header = "MsBetweenPresents,MsUntilDisplayed,MsBetweenDisplayChange,MsAnimationError\n"
        faulty = "".join(f"{ms},{'NA' if row % 3 == 0 else 5},10,2\n" for row, ms in enumerate(jittery(600, 10)))
        generated = "".join(f"{ms},5,10,2\n" for ms in [19.8, 0.2] * 300)
        for body, reason in ((faulty, "display times are faulty"), (generated, "may be generated")):
            log = self.write("log.csv", header + body)
            self.assertEqual(self.report(log)["sensors"]["animation_error_ms"], {"mean": None, "max": None})
            self.assertIn(
                reason, words(self.frametail("report", log, "--max", "animation_error_ms=9", status=4).stdout)
            )
        log = self.write("log.csv", header + "".join(f"{ms},5,10,-2\n" for ms in jittery(600, 10)))
        self.assertIn("animation error 2.00 ms, or 20% of a frame", words(self.frametail("report", log).stdout))


class Display(Case):
    def test_displayed_and_dropped_frames_can_be_required_and_each_section_has_its_own(self):
        log = self.write(
            "log.csv",
            "MsBetweenPresents,Dropped,scene\n"
            + "".join(f"{ms},{int(row >= 500 and row % 2)},{'ab'[row // 500]}\n" for row, ms in enumerate([10] * 1000)),
        )
        found = self.report(log)
        self.assertEqual([each["metrics"]["dropped_pct"] for each in (found, *found["sections"])], [25, 0, 50])
        self.assertEqual(found["metrics"]["displayed_fps"], 75)
        header, row = csv.reader(io.StringIO(self.frametail("report", log, "--csv").stdout))
        self.assertEqual((header.count("displayed_fps"), dict(zip(header, row))["displayed_fps"]), (1, "75"))
        self.frametail("report", log, "--max", "dropped_pct=30%", "--min", "displayed_fps=70")
        self.frametail("report", log, "--max", "dropped_pct=30%", "--each-section", status=1)
        self.frametail("report", self.write("plain.csv", "10\n" * 200), "--max", "dropped_pct=30", status=4)

    def test_a_latency_has_its_kind_its_median_and_its_samples(self):
        clicks = [50] * 24 + [530] * 6 + [""] * 570
        log = self.write("log.csv", recording(jittery(600, 10), input_latency_ms=clicks, display_latency_ms=8))
        found = self.report(log)
        latency = found["sensors"]["input_latency_ms"]
        self.assertEqual((latency["mean"], round(latency["median"]), latency["samples"]), (146, 50, 30))
        self.assertEqual(
            [found["metrics"][f"{kind}_latency_ms"] for kind in ("pc", "input", "display")], [None, 146, 8]
        )
        text = words(self.frametail("report", log, "--max", "latency_ms=100", status=1).stdout)
        self.assertIn("input lag 146.0 ms (median 50.0 ms of 30 samples); display lag 8.0 ms", text)
        self.assertIn("measured 146.0 (input lag; median 50.0 ms of 30 samples)", text)
        self.assertIn("146.0 (50.0; 30)", self.frametail("report", log, log).stdout)

    def test_a_headline_names_display_lag_and_is_not_moved_by_a_few_samples(self):
        def headline(before, after):
            for name, columns in (("a.csv", before), ("b.csv", after)):
                self.write(name, recording(jittery(600, 10, name), **columns))
            return self.json("compare", "a.csv", "--vs", "b.csv")["headline"]

        self.assertIn(
            "; display lag fell from 66 to 8 ms", headline({"display_latency_ms": 66}, {"display_latency_ms": 8})
        )
        self.assertNotIn("lag", headline({"input_latency_ms": 50}, {"input_latency_ms": [50] * 590 + [5000] * 10}))

    def test_a_change_of_present_mode_has_its_time(self):
        modes = ["Hardware: Independent Flip"] * 750 + ["Composed: Flip"] * 250
        log = self.write("log.csv", "MsBetweenPresents,PresentMode\n" + "".join(f"10,{mode}\n" for mode in modes))
        found = self.report(log)
        self.assertEqual(found["present_modes"], {modes[0]: 0.75, modes[-1]: 0.25})
        self.assertEqual(found["present_mode_changes"], [{"at_s": 7.5, "from": modes[0], "to": modes[-1]}])
        self.assertIn(f"changed from {modes[0]} to {modes[-1]} at 0:07.5", words(self.frametail("report", log).stdout))
        for cut in (["--until", "7s"], ["--skip", "7.4s"]):
            self.assertEqual(self.report(log, *cut)["present_mode_changes"], [])

    def test_bad_pacing_goes_by_what_was_displayed(self):
        uneven, even = ([50, 50 / 3] + [100 / 3] * 8) * 90, [100 / 3] * 900
        text = self.frametail("report", self.write("log.csv", recording(even, displayed_ms=uneven))).stdout
        self.assertIn("bad pacing: 20% of frames are whole refreshes off at 60 Hz (10% early, 10% late)", words(text))
        self.assertIsNone(
            self.report(self.write("log.csv", recording(uneven, displayed_ms=even)))["pacing"]["bad_pacing"]
        )

    def test_only_frames_among_the_others_are_bad_pacing_and_late_ones_alone_blame_no_limiter(self):
        def said(frames_ms):
            logs = [self.write("a.csv", recording(frames_ms)), self.write("b.csv", recording([10] * 900))]
            return words(self.frametail("report", *logs).stdout)

        self.assertRegex(
            said(([100 / 3] * 40 + [50]) * 30), r"a.csv: bad pacing: .*\(0% early, 2% late\)\. The game misses"
        )
        self.assertNotIn("pacing", said([10] * 1000 + [5] * 1000))

    def test_a_log_in_which_no_frame_was_displayed_says_so(self):
        log = self.write("log.csv", "Application,MsBetweenPresents,Dropped\n" + "Game.exe,10,1\n" * 900)
        text = self.frametail("report", log, "--max", "dropped_pct=5", status=4).stdout
        self.assertIn("the log has no frame as displayed", words(text))


class Prometheus(Case):
    def exposition(self, *options, status=0):
        notes = {"GPU": 'the "big" one \\ two', "Date": "2026-03-01T12:30:00Z"}
        self.write('a/"1".csv', recording(lasting(12, 100), notes=notes, pc_latency_ms=40))
        self.write("b/1.csv", recording([20] * 600, "Other.exe"))
        arguments = ["a", "b", "b/1.csv", "--prometheus", "--percentile", "95", "--percentile", "99", *options]
        return self.frametail("report", *arguments, status=status).stdout

    def test_each_log_has_its_figures_in_base_units(self):
        samples = dict(line.rsplit(" ", 1) for line in self.exposition("--min", "avg_fps=60", status=1).splitlines())
        first, second = 'log="a/\\"1\\".csv",process="Game.exe"', 'log="b/1.csv (2)",process="Other.exe"'
        for name, value in (
            (f'run_average_fps{{{second},series="presented"}}', "50"),
            (f'run_frame_time_percentile_seconds{{{second},series="presented",percentile="99"}}', "0.02"),
            (f'run_pc_latency_seconds{{{first},series="presented"}}', "0.04"),
            (f"run_start_time_seconds{{{first}}}", "1772368200"),
            (f"run_passed{{{first}}}", "1"),
            (f"run_passed{{{second}}}", "0"),
        ):
            self.assertEqual(samples["frametail_" + name], value)
        self.assertEqual(len([name for name in samples if name.startswith("frametail_run_pc_latency")]), 1)

    def test_its_labels_hold_no_path_and_no_user(self):
        notes = {"GPU": "/home/alice/gpu", "Driver": "31.0.15.3699"}
        logs = [
            self.write(f"home/{user}/run.csv", recording([20] * 60, "C:\\Users\\alice\\a.exe", notes))
            for user in ("alice", "robert")
        ]
        text = self.frametail("report", *logs, "--prometheus").stdout
        self.assertNotRegex(text, "alice|robert")
        self.assertEqual(
            len(set(re.findall(r'run_info{(log="[^"]*"),process="a.exe",gpu="gpu",driver="31.0.15.3699"', text))), 2
        )

    @needs("promtool")
    def test_promtool_accepts_it(self):
        text = self.exposition()
        checked = subprocess.run(["promtool", "check", "metrics"], input=text, text=True, capture_output=True)
        self.assertEqual((checked.returncode, checked.stdout + checked.stderr), (0, ""))
        series = re.findall(r"(?m)^(frametail_.*) ", text)
        self.assertEqual(len(series), len(set(series)))
