"""Intervals are checked against the log's own clock."""

import datetime
import itertools
import json
import subprocess

from harness import Case, codes, frames_of, jittery

FRAMES = [round(ms, 4) for ms in jittery(600, 10)]
STALLED = FRAMES[:300] + [3000] + FRAMES[300:]


def date(ms):
    at = datetime.datetime(2024, 2, 29, 23, 59, 58) + datetime.timedelta(milliseconds=ms)
    return f"{at.year}-{at.month}-{at.day} {at.hour}:{at:%M:%S.%f}000"


PRESENT_CLOCKS = {
    "seconds": ("TimeInSeconds", lambda ms: f"{ms / 1000 + 1634:.6f}"),
    "ms called seconds": ("TimeInSeconds", lambda ms: f"{ms:.4f}"),
    "date called seconds": ("TimeInSeconds", date),
    "four digits": ("TimeInSeconds", lambda ms: f"{ms / 1000 + 98:.4g}"),
    "ms": ("TimeInMs", lambda ms: f"{ms:.4f}"),
    "ticks": ("TimeInQPC", lambda ms: round(ms * 1e4) + 10**12),
    "ticks at 24 MHz": ("TimeInQPC", lambda ms: round(ms * 24e3) + 10**12),
    "date": ("TimeInDateTime", date),
}
START_CLOCKS = {
    "start ms": ("CPUStartTime", lambda ms: f"{ms:.4f}"),
    "start four digits": ("CPUStartTime", lambda ms: f"{ms / 1000:.4g}"),
    "start ticks": ("CPUStartQPC", lambda ms: round(ms * 1e4) + 10**12),
    "start ticks at 2.7 MHz": ("CPUStartQPC", lambda ms: round(ms * 2734.375) + 10**12),
    "start counter": ("CPUStartQPCTime", lambda ms: f"{ms + 1e8:.4f}"),
    "start date": ("CPUStartDateTime", date),
}
CLOCKS = {**PRESENT_CLOCKS, **START_CLOCKS}


def timed(frames_ms):
    """Pairs of a frame's end and its length."""
    return list(zip(itertools.accumulate(frames_ms), frames_ms))


def with_phantom(at):
    pairs = timed(FRAMES)
    pairs[at] = (pairs[at][0], 50000)
    return pairs


def presentmon(pairs, clock="ms", pid=7):
    column, show = CLOCKS[clock]
    starts = clock in START_CLOCKS
    header = f"Application,ProcessID,{column},{'FrameTime' if starts else 'MsBetweenPresents'}\n"
    return header + "".join(f"Game.exe,{pid},{show(end - ms * starts)},{ms}\n" for end, ms in pairs)


def with_late_phantom(at, clock="start ms"):
    lines = presentmon(timed(FRAMES), clock).splitlines(True)
    lines[at + 1] = lines[at + 1].rsplit(",", 1)[0] + ",50000\n"
    return "".join(lines)


def mangohud(pairs):
    return "fps,frametime,elapsed\n" + "".join(f"{1000 / ms:g},{ms},{round(end * 1e6)}\n" for end, ms in pairs)


def capframex(pairs, starts=False):
    data = {
        "TimeInSeconds": [(end - min(ms, 3000) * starts) / 1000 for end, ms in pairs],
        "MsBetweenPresents": [ms for _, ms in pairs],
    }
    return json.dumps({"Runs": [{"CaptureData": data}]})


class ClockTest(Case):
    def check(self, text, frames, *options, skipped=0, gaps=False):
        log = self.report(self.write("log.csv", text), *options)
        self.assertEqual((frames_of(log), log["skipped_rows"], "gaps" in codes(log)), (frames, skipped, gaps))
        return log

    def test_a_contradicted_interval_is_skipped_and_is_no_gap(self):
        for clock, at in itertools.product(PRESENT_CLOCKS, (40, 300, 599)):
            with self.subTest(clock=clock, at=at):
                self.check(presentmon(with_phantom(at), clock), 599, skipped=1)
        for write, at in itertools.product((presentmon, mangohud, capframex), (1, 2, 3, 300, 599)):
            with self.subTest(write=write.__name__, at=at):
                self.check(write(with_phantom(at)), 599, skipped=1)
        self.check(presentmon(with_phantom(0)), 599, skipped=1)

    def test_a_clock_of_frame_starts_contradicts_by_the_next_row(self):
        for clock, at in itertools.product(START_CLOCKS, (40, 300, 598)):
            with self.subTest(clock=clock, at=at):
                log = self.check(with_late_phantom(at, clock), 599, skipped=1)
                self.assertAlmostEqual(log["duration_s"], (sum(FRAMES) - FRAMES[at]) / 1000, places=3)
        header, *first = with_late_phantom(200).splitlines(True)
        second = presentmon(timed(STALLED), "start ms", pid=8).replace("Game", "Other").splitlines(True)[1:]
        text = header + "".join(a + b for a, b in itertools.zip_longest(first, second, fillvalue=""))
        self.check(text, 599, "--process", "Game.exe", skipped=1)
        self.check(text, 601, "--process", "Other.exe", skipped=1)
        self.assertIn("line 402", json.dumps(self.report("log.csv")))

    def test_a_last_stall_does_not_wait_for_another_row(self):
        text = with_late_phantom(300) + f"Game.exe,7,{sum(FRAMES):.4f},3000\n"
        self.check(text + text.splitlines(True)[0], 600, skipped=1)
        piped = self.watch("-", stdin=subprocess.PIPE)
        piped.write(presentmon(timed(FRAMES + [3000]), "start ms"))
        piped.until_frames(601)
        self.assertEqual(self.watch(self.write("live.csv", text)).until_frames(600)["skipped_rows"], 1)

    def test_a_live_view_judges_by_a_row_that_is_already_in_the_file(self):
        """Each line is 1 KiB, so a phantom ends at each power of two, where reading may pause."""
        phantoms = {2**power - 2 for power in range(6, 14)}
        lines = ["Application,CPUStartTime,FrameTime,Note"]
        lines += [f"Game.exe,{10 * i},{50000 if i in phantoms else 10}," for i in range(8200)]
        path = self.write("live.csv", "".join(line.ljust(1023, "x") + "\n" for line in lines))
        last = self.watch(path).until(lambda line: frames_of(line) >= 8200 - len(phantoms))
        self.assertEqual((frames_of(last), last["skipped_rows"]), (8200 - len(phantoms), len(phantoms)))

    def test_a_stall_that_two_steps_of_the_clock_share_stays(self):
        starts = [(end - ms + 1500 * (i >= 300) + 1500 * (i > 300)) for i, (end, ms) in enumerate(timed(FRAMES))]
        frames_ms = [ms + 3000 * (i == 300) for i, ms in enumerate(FRAMES)]
        self.check(
            "CPUStartTime,MsBetweenPresents\n" + "".join(f"{at:.4f},{ms}\n" for at, ms in zip(starts, frames_ms)), 600
        )

    def test_a_confirmed_stall_stays(self):
        for at in (0, 1, 2, 300, 600):
            pairs = timed(FRAMES[:at] + [3000] + FRAMES[at:])
            logs = {clock: presentmon(pairs, clock) for clock in CLOCKS}
            logs.update(mangohud=mangohud(pairs), json=capframex(pairs), json_starts=capframex(pairs, True))
            for name, text in logs.items():
                with self.subTest(name=name, at=at):
                    self.check(text, 601)

    def test_an_old_recording_keeps_an_impossible_frame_and_warns_of_it(self):
        def recording(pairs):
            return "#frametail-recording,1\npresented_ms,elapsed_ms\n" + "".join(
                f"{ms},{end:.4f}\n" for end, ms in pairs
            )

        self.assertIn("impossible-frame", codes(self.check(recording(with_phantom(300)), 600)))
        self.assertNotIn("impossible-frame", codes(self.report("log.csv", "--until", "2s")))
        self.assertNotIn("impossible-frame", codes(self.check(recording(timed(FRAMES + [50000])), 601)))

    def test_lost_rows_are_gaps(self):
        for at in (1, 2, 200):
            pairs = timed(FRAMES)[:at] + timed(FRAMES)[at + 200 :]
            logs = {clock: presentmon(pairs, clock) for clock in CLOCKS}
            for name, text in {**logs, "mangohud": mangohud(pairs), "json": capframex(pairs)}.items():
                with self.subTest(name=name, at=at):
                    self.check(text, 400, gaps=True)

    def test_small_losses_add_up(self):
        pairs = [pair for i, pair in enumerate(timed(FRAMES)) if i % 5 != 4]
        for text in (presentmon(pairs), presentmon(pairs, "start ticks"), mangohud(pairs)):
            self.check(text, 480, gaps=True)

    def test_a_log_with_every_second_row_passes_no_gate(self):
        for clock, frames_ms in itertools.product(CLOCKS, (FRAMES, [10] * 600, [0.3, 15] * 300)):
            if frames_ms[0] < 1 and "ticks" not in clock:
                continue
            with self.subTest(clock=clock, first_ms=frames_ms[0]):
                path = self.write("log.csv", presentmon(timed(frames_ms)[::2], clock))
                self.frametail("report", path, "--min", "avg_fps=1", status=4)

    def test_a_whole_log_passes_on_any_counter(self):
        for clock in (clock for clock in CLOCKS if "ticks" in clock):
            with self.subTest(clock=clock):
                self.check(presentmon(timed([0.3, 15] * 300), clock), 600)
        self.check(presentmon(timed([10] * 600), "ticks at 24 MHz"), 600)
        rows = "".join(
            f"Game.exe,{kind},{round(at * 2734.375)},{ms},{own / 2}\n"
            for end, own in timed(FRAMES)
            for kind, at, ms in (("Intel XeSS-FG", end - own, 0), ("Application", end - own, own))
        )
        self.check("Application,FrameType,CPUStartQPC,FrameTime,DisplayedTime\n" + rows, 600)

    def test_a_clock_that_cannot_be_followed_changes_nothing(self):
        clocks = {
            "still": lambda i, end: 5,
            "stops": lambda i, end: min(end, 1000),
            "row number": lambda i, end: i,
            "restarts": lambda i, end: end - 2900 * (i >= 290),
            "one bad cell": lambda i, end: end * (i != 400),
        }
        for (name, clock), write in itertools.product(clocks.items(), (presentmon, mangohud)):
            with self.subTest(name=name, write=write.__name__):
                self.check(write([(clock(i, end), ms) for i, (end, ms) in enumerate(timed(STALLED))]), 601)

    def test_no_gap_is_too_small_a_share_to_matter(self):
        pairs = timed(jittery(60000, 10))
        self.write("a.csv", presentmon(pairs[:30000] + pairs[30200:]))
        self.assertIn("gaps", codes(self.report("a.csv", "--max", "max_ms=100", status=4)))
        self.report("a.csv", "--max", "max_ms=100", "--until", "250s")

    def two_chains(self, clock, before, silence_ms, after):
        end_ms = sum(before) + silence_ms
        header, *first = presentmon(timed(before), clock).splitlines()
        second = presentmon([(end_ms + end, ms) for end, ms in timed(after)], clock).splitlines()[1:]
        lines = [f"{line},0xA" for line in first] + [f"{line},0xB" for line in second]
        return self.write("a.csv", "\n".join([f"{header},SwapChainAddress", *lines, ""]))

    def test_a_freeze_between_two_swap_chains_does_not_pass(self):
        for clock in set(CLOCKS) - {"four digits", "start four digits"}:
            for before, silence_ms, after, status, is_gap in (
                (FRAMES, 20000, FRAMES, 4, True),
                (FRAMES, 20000, [10], 4, True),
                (FRAMES, 0, [12000] + FRAMES, 4, True),
                (FRAMES, 0, [5000] + FRAMES, 1, False),
                (FRAMES, 1500, FRAMES, 4, False),
                (FRAMES, 120, FRAMES, 4, False),
                (FRAMES, 80, FRAMES, 0, False),
                (FRAMES[:100], 20000, FRAMES, 0, False),
            ):
                with self.subTest(clock=clock, frames=len(before), silence_ms=silence_ms, after=after[:2]):
                    log = self.two_chains(clock, before, silence_ms, after)
                    self.assertEqual("gaps" in codes(self.report(log, "--max", "max_ms=100", status=status)), is_gap)

    def test_a_short_pause_doubts_only_the_longest_frame_and_survives_copying(self):
        log, limit = self.two_chains(min(CLOCKS), FRAMES, 1500, FRAMES), ("--max", "max_ms=100")
        self.report(log, "--min", "avg_fps=50")
        self.report(log, *limit, "--until", "5s")
        self.report(log, *limit, "--skip", "7s")
        self.report(log, *limit, "--skip", "5s", status=4)
        self.frametail("export", log, "copy.csv")
        self.frametail("export", log, "part.csv", "--skip", "5s")
        self.frametail("-", "--record", "recorded.csv", "--json", stdin=(self.dir / "a.csv").read_text())
        for copy in ("copy.csv", "part.csv", "recorded.csv"):
            said = self.frametail("report", copy, *limit, status=4)
            self.assertRegex(" ".join(said.stdout.split()), "presented nothing for 1(499|500) ms")

    def test_a_pause_counts_between_the_sections_that_are_picked(self):
        for silence_ms in (1500, 8000):
            log, limit = self.two_chains(min(CLOCKS), FRAMES, silence_ms, FRAMES), ("--max", "max_ms=100")
            for picks, status in ((["1"], 0), (["2"], 0), (["1", "2"], 4), (["all"], 4), (["auto"], 4)):
                with self.subTest(silence_ms=silence_ms, picks=picks):
                    said = self.report(log, *limit, *(f"--section={pick}" for pick in picks), status=status)
                    if status:
                        self.assertAlmostEqual(said["longest_pause_ms"], silence_ms, delta=1)
                    else:
                        self.assertIsNone(said["longest_pause_ms"])
        said = self.frametail("export", self.two_chains(min(CLOCKS), FRAMES, 1500, FRAMES), "b.csv", "--as", "mangohud")
        self.assertIn("no place for a pause of 1.5", " ".join((said.stdout + said.stderr).split()))

    def test_a_freeze_before_a_forgotten_address_is_used_again(self):
        for silence_ms, status in ((0, 0), (8000, 4)):
            ends = [(end + silence_ms * (i >= 1200), ms) for i, (end, ms) in enumerate(timed(FRAMES * 3))]
            header, *lines = presentmon(ends).splitlines()
            lines = [f"{line},0x{'ABA'[i // 600]}" for i, line in enumerate(lines)]
            self.write("a.csv", "\n".join([f"{header},SwapChainAddress", *lines, ""]))
            self.report("a.csv", "--max", "max_ms=100", status=status)

    def test_coarse_times_of_a_long_capture_are_no_gaps(self):
        for start_ms in (9e5 - 2000, 99e5 - 2000):
            pairs = [(end + start_ms, ms) for end, ms in timed(STALLED * 4)]
            self.check(presentmon(pairs, "four digits"), 2404)

    def test_summer_time_is_no_gap(self):
        self.check(presentmon([(end + 3.6e6 * (end > 3000), ms) for end, ms in timed(FRAMES)], "date"), 600)

    def test_a_sampled_log_has_no_gaps_and_keeps_its_stall(self):
        self.check(mangohud([(100 * (i + 1), ms) for i, ms in enumerate(STALLED)]), 601)
        self.check(mangohud([(10.5 * (i + 1), ms) for i, ms in enumerate(FRAMES * 5)]), 3000)
        self.check(mangohud([(100 * (i + 1), ms) for i, ms in enumerate(FRAMES + [1.2e6])]), 600, skipped=1)

    def test_each_stream_has_its_own_clock(self):
        header, *first = presentmon(with_phantom(300)).splitlines(True)
        second = presentmon([(end + 5000 * (end > 2000), ms) for end, ms in timed(FRAMES)], pid=8)
        text = header + "".join(a + b for a, b in zip(first, second.replace("Game", "Other").splitlines(True)[1:]))
        self.check(text, 599, "--process", "Game.exe", skipped=1)
        self.check(text, 600, "--process", "Other.exe", skipped=1, gaps=True)

    def test_rows_that_repeat_a_present_count_its_time_once(self):
        text = "Application,FrameType,TimeInMs,MsBetweenPresents,MsBetweenDisplayChange,MsBetweenAppStart\n"
        text += "".join(f"Game.exe,Application,{i * 24},24,8,{ms}\n" for i in range(250) for ms in (0, 24, 0))
        self.assertAlmostEqual(self.check(text, 250)["duration_s"], 6)

    def test_capframex_sensor_times_run_on_across_runs(self):
        def run(start_s):
            sensors = {
                "MeasureTime": ("Time", [start_s + i / 4 for i in range(24)]),
                "GPU Core": ("Load", [20] + [99] * 23),
                "CPU Max": ("Clock", [4321] * 24),
                "GPU TDP": ("Power", [123] * 24),
            }
            return {
                "CaptureData": {"MsBetweenPresents": FRAMES},
                "SensorData2": {
                    name: {"Name": name, "Type": kind, "Values": values} for name, (kind, values) in sensors.items()
                },
            }

        sensors = self.check(json.dumps({"Runs": [run(0), run(6), run(12)]}), 1800)["sensors"]
        self.assertGreater(sensors["gpu_load_pct"]["mean"], 95)
        self.assertEqual((sensors["cpu_clock_mhz"]["mean"], sensors["gpu_power_w"]["mean"]), (4321, 123))
