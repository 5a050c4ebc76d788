"""Sections through the real binary: declaring, picking, gating, dropping and comparing them."""

import csv
import io
import json
import subprocess

from harness import HEADER, Case, figures, frames_of, free_port, jittery, needs, rows, wait_for
from screens import Tmux
from test_proof import Launching

PLAY, MENU = rows(jittery(500, 20)), rows(jittery(2000, 1), busy=0.3)
EVENING = HEADER + PLAY + MENU + rows([150]) + PLAY + rows([900], busy=0.02) + PLAY + rows([100] * 50, busy=0.2) + PLAY
KINDS = ["part", "light", "part", "stall", "part", "background", "part"]


def outline(log, key="name"):
    return [section[key] for section in log["sections"]]


def scenes(seed=1, **frame_ms):
    lines = [f"{name},{ms:.3f}\n" for name, usual in frame_ms.items() for ms in jittery(4000 // usual, usual, seed)]
    return "scene,frame time (ms)\n" + "".join(lines)


class Declaring(Case):
    def test_a_mark_line_however_it_was_saved(self):
        text = "# mark intro\n" + "10\n" * 100 + "# mark the boss, again\n" + "20\n" * 100 + "# mark\n" + "10\n" * 50
        saved = "".join(f'"{line}",,\r\n' if "#" in line else f"{line},,\r\n" for line in text.splitlines())
        for each in (text, saved, text.replace("# mark", "#Mark")):
            log = self.report("-", stdin=each)
            self.assertEqual(outline(log), ["intro", "the boss, again", None])
            self.assertEqual((outline(log, "to_s"), log["skipped_rows"]), ([1, 3, 3.5], 0))
        self.assertEqual(outline(self.report("-", stdin="10\n# marker pen\n10\n")), [None])

    def test_marks_do_not_make_three_decimals_ambiguous(self):
        text = "".join(f"# mark {name}\n" + "16.452\n16.871\n" * 90 for name in ("a", "b", "all", "d"))
        self.assertEqual(outline(self.report("-", stdin=text)), ["a", "b", "mark all", "d"])

    def test_a_capture_that_ends_in_the_background_says_nothing_of_the_next(self):
        header, steady = "EVENTS,FrameTime,GameThreadTime\n", ",20,10\n" * 200
        first = header + steady + "Cave,20,10\nApp_WillDeactivate,1000,10\n"
        self.assertEqual(self.report("-", stdin=first + header + steady)["set_aside_s"], 1)
        self.write("logs/a.csv", first)
        watcher = self.watch("logs", "--from-start")
        watcher.until(lambda line: line.get("set_aside_s") == 1)
        self.write("logs/b.csv", header + steady)
        last = watcher.until(lambda line: frames_of(line) > 390)["sections"][-1]
        self.assertEqual((last["kind"], last["name"]), ("part", None))

    def test_a_guess_beside_a_known_background_is_still_gated(self):
        text = (
            "EVENTS,FrameTime,GameThreadTime\n" + ",16,10\n" * 2000 + ",100,10\n" * 60 + "App_WillDeactivate,100,10\n"
        )
        done = self.frametail("report", "-", "--each-section", "--min", "avg_fps=30", stdin=text, status=1)
        self.assertIn("measured 10.00 in section 2", done.stdout)

    def test_a_column_in_any_format(self):
        text = HEADER.replace("\n", ",Section\n") + rows([10] * 99 + [1500]).replace("\n", ",7\n")
        text += rows([10]).replace("\n", ",=cave\n") + rows([10] * 99).replace("\n", ",\n")
        log = self.report("-", stdin=text)
        self.assertEqual(outline(log), ["section 7", "section 7", "=cave"])
        self.assertEqual(outline(log, "to_s"), [0.99, 2.49, 3.49])

    def test_a_column_of_times_declares_nothing(self):
        text = "frame time (ms),scene\n" + "".join(f"10,{ms:.2f}\n" for ms in jittery(200, 4))
        self.assertEqual(outline(self.report("-", stdin=text)), [None])

    def test_unreal_events_name_sections_and_tell_the_background(self):
        steady = ",16,10\n" * 200
        text = "EVENTS,FrameTime,GameThreadTime\n" + steady + "App_WillDeactivate##3.2,16,10\n,5000,10\n"
        text += "App_HasReactivated,300,10\n" + steady + "LevelStart##11.7;GC,16,10\n" + steady
        log = self.report("-", stdin=text)
        self.assertEqual(outline(log, "kind"), ["part", "background", "part", "part"])
        self.assertEqual((outline(log)[3], log["set_aside_s"], log["metrics"]["hitches"]), ("LevelStart", 5.316, 0))


class Reporting(Case):
    def test_the_headline_says_what_is_set_aside_and_all_gives_every_frame(self):
        log, every = (self.report("-", *more, stdin=EVENING) for more in ([], ["--section", "all"]))
        self.assertEqual((outline(log, "kind"), outline(every, "kind")), (KINDS, KINDS))
        self.assertEqual(outline(log, "counted"), [kind in ("part", "stall") for kind in KINDS])
        self.assertEqual((frames_of(log), log["metrics"]["hitches"]), (2001, 1))
        self.assertEqual((frames_of(every), every["metrics"]["hitches"], every["set_aside_s"]), (4052, 2, 0))
        self.assertAlmostEqual(log["duration_s"] + log["set_aside_s"], every["duration_s"])
        for form in ([], ["--markdown"], ["--html", "-"]):
            text = " ".join(self.frametail("report", "-", *form, stdin=EVENING).stdout.split())
            self.assertRegex(text, r"Set aside: 2\.\d s with the GPU nearly idle and 5 s in the background")
            self.assertIn("4 load or stall", text)
            self.assertNotIn("play", text.replace("display", "").replace("Display", ""))
        row = next(csv.DictReader(io.StringIO(self.frametail("report", "-", "--csv", stdin=EVENING).stdout)))
        self.assertEqual((row["sections"], float(row["set_aside_s"])), ("7", log["set_aside_s"]))

    def test_a_blend_is_named_and_a_long_table_stays_short(self):
        text = "".join("10\n" * 200 + "600\n" + ("50\n" * 60 if i == 17 else "") for i in range(40))
        page = self.frametail("report", "-", stdin=text).stdout
        self.assertRegex(" ".join(page.split()), r"blend very different sections, from 20.0 FPS \(section 37\) to 100")
        table = page.split("\nSection ")[1].split("\n\n")[0]
        self.assertEqual(len(table.splitlines()), 9)
        self.assertRegex(page, r"Not in the table: 34 parts \(.*\), 39 loads or stalls")

    def test_a_pick_that_matches_nothing_says_what_there_is(self):
        text = scenes(city=10, cave=20)
        self.assertAlmostEqual(self.report("-", "--section", "cave", stdin=text)["metrics"]["avg_fps"], 50, delta=1)
        self.assertIn(
            'no section matches "boss"; the run has 2 sections, named "city", "cave"',
            self.refusal("report", "-", "--section", "1", "--section", "boss", stdin=text),
        )
        self.frametail("-", "--section", "boss", stdin=text, status=3)
        self.frametail("-", "--section", "boss", "--min", "avg_fps=1", stdin=text, status=4)

    def test_a_name_stays_text(self):
        text = scenes(**{"<b>x</b>|*": 10, "=1+1": 20})
        self.assertNotIn("<b>x", self.frametail("report", "-", "--html", "-", stdin=text).stdout)
        logs = [self.write(f"{side}.csv", text) for side in "ab"]
        self.assertIn(",'=1+1\n", self.frametail("compare", logs[0], "--vs", logs[1], "--csv").stdout)

    def test_a_gate_says_which_frames_gave_its_figure(self):
        def line(*arguments, status):
            return self.frametail("report", "-", *arguments, stdin=EVENING, status=status).stdout.splitlines()[-1]

        self.assertRegex(line("--min", "low_1=30", status=1), r"^fail: .*measured 10.00 on every frame$")
        self.assertRegex(line("--min", "avg_fps=60", status=1), r"^fail: .*measured 48.\d+ on what is counted$")
        self.assertRegex(line("--min", "low_1=30", "--section", "auto", status=0), r"measured 4\d.\d+$")
        self.assertRegex(line("--min", "avg_fps=20", "--each-section", status=1), "in section 4, load or stall$")
        self.assertIn("needs a requirement", self.refusal("report", "-", "--each-section", status=2))

    def test_the_hitch_rule_can_be_changed(self):
        text = "2\n" * 100 + "7\n" + "2\n" * 100
        for options, hitches in ([], 0), (["--hitch-floor", "4"], 1), (["--hitch-floor=0", "--hitch-factor=4"], 0):
            self.assertEqual(self.report("-", *options, stdin=text)["metrics"]["hitches"], hitches)
        self.assertIn("must be from 1.2", self.refusal("report", "-", "--hitch-factor", "1", status=2))

    def test_a_hitch_of_several_frames_says_so(self):
        text = self.frametail("report", "-", stdin="10\n" * 200 + "508\n492\n" + "10\n" * 200).stdout
        self.assertIn("1.0 s in 2 frames at 0:02.0", text)

    def test_the_same_frames_give_the_same_sections_however_they_come(self):
        text = EVENING + "# mark last\n" + PLAY
        expected = self.report(self.write("log.csv", text))
        live = self.watch("-", "--record", "recording.csv", stdin=subprocess.PIPE)
        for start in range(0, len(text), 9973):
            live.write(text[start:][:9973])
            seen = len(live.lines)
            wait_for(lambda seen=seen: len(live.lines) > seen)
        live.process.stdin.close()
        port = free_port()
        receiver = self.watch(f"udp://127.0.0.1:{port}")
        self.frametail("send", "log.csv", f"udp://127.0.0.1:{port}", "--speed", "200")
        receiver.until_frames(frames_of(expected))
        replayed = self.frametail("replay", "log.csv", "--speed", "1000", "--json").stdout.splitlines()[-1]
        for log in (live.end(), self.report("recording.csv"), receiver.stop(), json.loads(replayed)):
            self.assertEqual(log["sections"], expected["sections"])
            self.assertEqual(figures(log)["series"], expected["series"])

    def test_the_demo_has_a_load_and_a_spell_in_the_background(self):
        self.assertLessEqual({"stall", "background"}, set(outline(self.watch(command="demo").lines[0], "kind")))


class Comparing(Case):
    def sides(self, **changed):
        for seed in range(3):
            self.write(f"a/{seed}.csv", scenes(seed, city=2, cave=20))
            self.write(f"b/{seed}.csv", scenes(seed + 3, **{"city": 2, "cave": 20, **changed}))
        return "compare", "a", "--vs", "b"

    def test_each_shared_name_has_a_row_and_can_be_gated(self):
        sides = self.sides(cave=25)
        self.assertRegex(self.frametail(*sides).stdout, r"\ncity .* same .*\ncave +50.\d +40.\d +-(19|20).\d% .* worse")
        shared = self.json(*sides)["sections"]
        self.assertEqual([section["name"] for section in shared], ["city", "cave"])
        self.assertEqual(shared[1]["configurations"][1]["metrics"]["avg_fps"]["verdict"], "worse")
        self.frametail(*sides, "--fail-if-worse", "5%")
        done = self.frametail(*sides, "--fail-if-worse", "5%", "--each-section", status=1)
        self.assertRegex(" ".join(done.stdout.split()), r"fail: .*; in section cave -(19|20)")

    def test_each_section_takes_in_the_unnamed_and_the_guessed(self):
        for seed in range(3):
            for side, lead_ms, boss_ms in (("a", 20, 20), ("lead", 25, 20), ("boss", 20, 100)):
                lead, city = jittery(4000 // lead_ms, lead_ms, seed), jittery(4000, 2.5, seed)
                lines = [*lead, "# mark city", *city, "# mark boss", *[boss_ms + seed / 100] * (4000 // boss_ms)]
                self.write(f"{side}/{seed}.txt", "".join(f"{line}\n" for line in lines))
        for side, section in (("lead", "(unnamed)"), ("boss", "boss, every frame")):
            done = self.frametail("compare", "a", "--vs", side, "--fail-if-worse", "5%", "--each-section", status=1)
            self.assertIn(f"in section {section} -", " ".join(done.stdout.split()))

    def test_a_slowdown_that_looks_like_the_background_fails_a_gate(self):
        for seed in range(3):
            self.write(f"a/{seed}.txt", "".join(f"{ms}\n" for ms in jittery(2000, 10, seed)))
            self.write(f"b/{seed}.txt", "".join(f"{ms}\n" for ms in jittery(1600, 10, seed + 3) + [100] * 40))
        sides = "compare", "a", "--vs", "b", "--fail-if-worse", "5%"
        text = " ".join(self.frametail(*sides, status=1).stdout.split())
        self.assertIn("Set aside in 3 of 6 runs: 12 s in the background", text)
        self.assertRegex(text, r"on what is counted; on every frame -1[78].\d%")


@needs("tmux")
class Dropping(Launching):
    def test_a_section_that_is_dropped_in_a_replay_of_a_launch_stays_so(self):
        self.frametail(*self.launch("frames 400 10; frames 1 2000; frames 400 10"))
        self.assertEqual(outline(self.report("@1"), "counted"), [True, True, True])
        screen = Tmux.of(self, "replay", "@1", size=(100, 30))
        screen.shows(r"sections +│1─+│2 load or st.*│3─+")
        screen.press("n", "d").shows(r"2 dropped\n.*░.*section dropped")
        screen.press("End").shows(r"2 s set aside")
        screen.press("q").shows(r"100.0 FPS average(.*\n)+Set aside: 2 s dropped in a replay")
        self.assertEqual(outline(self.report("@1"), "counted"), [True, False, True])
        self.assertEqual(self.json("history")["runs"][0]["avg_fps"], 100)
        self.assertEqual(self.json("compare", "@1", "--vs", "@1")["metrics"]["avg_fps"]["a"]["mean"], 100)
        self.assertEqual(self.report("@1", "--section", "all")["metrics"]["avg_fps"], 80.1)

        screen = Tmux.of(self, "replay", "@1", size=(100, 30))
        screen.shows("sections")
        screen.press("Space", "t", "0:05", "Enter", "d").shows("section restored")
        screen.press("q").shows("exit 0")
        self.assertEqual(self.report("@1")["metrics"]["avg_fps"], 80.1)

    def test_the_last_counted_section_stays_and_a_mark_begins_another(self):
        self.write("log.txt", "10\n" * 2000)
        screen = Tmux.of(self, "replay", "log.txt", size=(100, 30))
        screen.shows("replay")
        screen.press("Space", "d").shows("only this counts")
        screen.press("t", "0:10", "Enter", "m").shows(r"sections +│1─{30,}│2─{30,}")

    def test_a_load_gives_no_advice_and_no_limit_to_what_follows(self):
        self.write("log.csv", HEADER + PLAY + MENU + MENU)
        screen = Tmux.of(self, "log.csv", size=(120, 38))
        screen.shows("No advice in this section")
        self.append("log.csv", rows(jittery(60, 20)))
        screen.shows("GPU-bound")

    def test_a_live_mark_is_a_section_of_the_recording(self):
        self.write("log.csv", HEADER + PLAY)
        screen = Tmux.of(self, "log.csv", "--record", "recording.csv", size=(160, 30))
        screen.shows("0:10")
        screen.press("m").shows("◆")
        self.append("log.csv", PLAY + rows([100] * 40, busy=0.2))
        screen.shows(r"background(.*\n)+.*4 s set aside(.*\n)+ sections +│1─+│2─+│3 backg")
        screen.press("q").shows("exit 0")
        self.assertEqual(outline(self.report("recording.csv"), "kind"), ["part", "part", "background"])
