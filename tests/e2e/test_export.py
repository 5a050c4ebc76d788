"""Copies and pages that others may read, and the notes of the machine."""

import csv
import io
import json
import os
import re

from harness import FIXTURES, HEADER, Case, jittery, rows

GATE = ("--min", "avg_fps=1", "--min", "low_1=55", "--max", "hitches=0")
SECRETS = r"(?i)zelda|hyrule|baloo|10\.1\.2\.3|/home|/mnt|dwm|discord|hunter2"
MESA_GAME = """log=${VK_LAYER_MESA_OVERLAY_CONFIG#output_file=}; log=${log%%,*}
echo 'device, format, fps, frame_timing(us)' >"$log"
yes '0, 0, 100.00, 10000' | head -n 300 >>"$log"
"""


def telltale():
    """A recording with something private in every place that can hold text."""

    def frames(count, ms=10):
        return f"Quarry.exe,7,10.1.2.3:9 zelda.csv,{ms}\ndwm.exe,8,10.1.2.3:9 zelda.csv,{ms}\n" * count

    origin = "10.1.2.3:9 zelda.csv"
    return (
        "#frametail-recording,1\nprocess,pid,source,presented_ms\n"
        "#note,GPU,Radeon RX 6800,*\n#note,Kernel,6.9.3-zen1-hyrule,*\n#note,Driver,/home/zelda/mesa,*\n"
        "#note,CPU,Zelda's Ryzen,*\n#note,password,hunter2,*\n#note,scene,docks,*\n#note,preset,Ultra,*\n"
        "#note,Command,zelda-launcher,*\n#note,RAM,32.0 GiB,*\n"
        + frames(300)
        + frames(1, 90)
        + f"#cause,{origin},starved,baloo_file,90000,0,0,70,75\n"
        + f"#load,{origin},running,0,0,presenter,Render,80,1,thread,zelda-io2,9,0,"
        + "other,baloo_file,99,0,gpu_temp_c,61000\n"
        + f"#skipped,1,9,bad cell /mnt/x\n#mark,,{origin},0,boss fight\n"
        + frames(300)
        + frames(1, 60)
        + f"#cause,{origin},shader,zelda-io2,60000,0,0,0,0,0,0,0,0,12,48\n"
        + frames(100)
        + "".join(
            f"#mark,,{origin},0,{name}\n" + frames(100)
            for name in ("/mnt/save 1", "no baloo_file", "Discord closed", "with 10.1.2.3")
        )
    )


def resized(*parts, seed=1):
    """A layer's log. Each part is a size, a present mode and a number of frames of about 10 ms."""
    text, now_ms = "#frametail-layer,1\npresent_ns,swap_chain,thread,gpu_ns\n#process,7,game\n", 0
    for size, mode, count in parts:
        text += f"#swapchain,1,{size.replace('x', ',')},{mode},Card,Driver\n"
        for ms in jittery(count, 10, seed):
            now_ms += ms
            text += f"{round(now_ms * 1e6)},1,7,\n"
    return text + f"#ended,{round(now_ms * 1e6)}\n"


def judged(log):
    hitches = [(each["at_s"], each["cause"] and each["cause"]["kind"]) for each in log["hitches"]]
    return (
        log["series"],
        log["bottleneck"]["verdict"],
        hitches,
        [each["result"] for each in log["gate"]["requirements"]],
    )


class ExportCase(Case):
    def judge(self, *arguments):
        done = self.spawn(*self.program, "report", *arguments, "--json", "--hitches", *GATE, stdout=-1, stderr=-3)
        return json.loads(done.communicate()[0])["logs"][0]

    def export(self, *arguments, **options):
        return self.frametail("export", *arguments, "-", **options)


class Privacy(ExportCase):
    def test_no_format_holds_anything_private(self):
        self.write("log.csv", telltale() + "#note,Full disk,it was /mnt/games,*\n")
        for form in ("recording", "mangohud", "trace"):
            for part in ((), ("--skip", "2s"), ("--section", "/mnt/save 1")):
                with self.subTest(form=form, part=part):
                    copy = self.export("log.csv", "--as", form, *part).stdout
                    self.assertEqual(re.findall(SECRETS, copy), [])
                    self.assertIn("Radeon RX 6800", copy)
                    self.assertIn("6.9.3-zen1", copy)

    def test_it_says_what_it_removed_and_what_free_text_stays(self):
        said = " ".join(self.export("-", stdin=telltale()).stderr.split())
        for words in (
            "does not name: password, scene.",
            "The note Driver, which holds a path",
            "The note CPU, which holds a user's name",
            "kernel's version",
            "other programs: dwm.exe",
            "took the CPU: baloo_file",
            "threads: zelda-io",
            "Kept The names of sections: boss fight.",
        ):
            self.assertIn(words, said)

    def test_the_names_of_settings_stay_and_the_summary_says_why_others_go(self):
        kept = ["DLSS 1/2 res", "RT on; 1440p", "FSR3.AA", "[RT] 1440p@120", "low / high"]
        gone = {
            "saves/1": 'the sign "/": saves/1, 1/boss.',
            "1/boss": "",
            "ann@3090rig": 'the sign "@": ann@3090rig.',
            "on EXAMPLE.DE": "an address: on EXAMPLE.DE, 10.1.2.3/24.",
            "10.1.2.3/24": "",
            "RT;/srv/1": "a path: RT;/srv/1.",
            "RT;[Discord]": "another program's name: RT;[Discord].",
        }
        log = "presented_ms\n" + "".join(f"#mark,,,0,{name}\n" + "10\n" * 100 for name in [*kept, *gone])
        copy = self.export("-", stdin=log)
        self.assertEqual(
            re.findall(r'(?m)^#mark,,,0,"?([^"\n]*)', copy.stdout), kept + [f"name {i + 1}" for i in range(len(gone))]
        )
        for words in filter(None, gone.values()):
            self.assertIn(f"sections that hold {words}", " ".join(copy.stderr.split()))
        self.assertIn("FSR3.AA", self.frametail("report", "-", "--markdown", stdin=log).stdout)

    def test_a_note_of_the_users_stays_on_request_unless_it_is_private(self):
        self.env["USER"] = "hunter"
        copy = self.export("-", "--keep-note", "Scene", "--keep-note", "password", stdin=telltale()).stdout
        self.assertEqual(
            self.report("-", stdin=copy)["notes"],
            {
                "GPU": "Radeon RX 6800",
                "Kernel": "6.9.3-zen1",
                "scene": "docks",
                "preset": "Ultra",
                "Command": "Quarry.exe",
                "RAM": "32.0 GiB",
            },
        )

    def test_pages_hold_no_path_user_or_host_and_tell_logs_apart(self):
        self.env["USER"] = "ganon"
        logs = [self.dir / f"home/{user}/{side}/1.csv" for user, side in (("zelda", "old"), ("impa", "new"))]
        for number, log in enumerate(logs):
            notes = f"#note,map,{self.dir}/maps/docks.pak,*\n#note,by,ganon@hyrule.lan,*\n#note,Ganon,{number},*\n"
            self.write(log, "#frametail-recording,1\npresented_ms\n" + notes + f"{10 + number}\n" * 50)
        for command in (["report", logs[0]], ["report", *logs], ["compare", logs[0], "--vs", logs[1]]):
            for form in (["--markdown"], ["--html", "-"], ["--svg", "-"])[: 3 if command[0] == "compare" else 2]:
                with self.subTest(command=command, form=form):
                    page = self.frametail(*command, *form).stdout
                    self.assertEqual(re.findall(rf"(?i)zelda|impa|ganon|hyrule|{self.dir.name}", page), [])
        table = self.frametail("report", *logs, "--markdown").stdout
        self.assertRegex(table, r"(?s)old/1.csv .*new/1.csv ")
        self.assertNotIn("self", self.frametail("report", logs[0], f"/proc/self/root{logs[1]}", "--markdown").stdout)
        self.assertIn("map: docks.pak", self.frametail("report", logs[0], "--markdown").stdout)
        self.frametail("report", logs[0], "--min", "avg_fps=1", "--junit", "gate.xml")
        self.assertIn(str(logs[0]), (self.dir / "gate.xml").read_text())


class Recordings(ExportCase):
    def test_a_copy_is_judged_as_its_log_is(self):
        logs = [self.write("log.csv", telltale()), *FIXTURES.glob("stored-*/*.run"), FIXTURES / "recipes/evening.csv"]
        for log in logs + [
            FIXTURES / name for name in ("presentmon-generated.csv", "unreal.csv", "mangohud-sampled.csv")
        ]:
            with self.subTest(log.name):
                self.frametail("export", log, "copy.csv", "--force")
                copy, own = self.judge("copy.csv"), self.judge(log)
                self.assertEqual(judged(copy), judged(own))
                self.assertEqual(
                    [each["to_s"] for each in copy["sections"]], [each["to_s"] for each in own["sections"]]
                )

    def test_a_range_or_sections_have_their_figures_and_no_other_frames(self):
        self.write("log.csv", telltale())
        for part in (
            ("--skip", "2s", "--until", "7s"),
            ("--section", "boss fight"),
            ("--section", "3", "--section", "5"),
        ):
            with self.subTest(part):
                self.frametail("export", "log.csv", "copy.csv", "--force", *part)
                copy, own = self.judge("copy.csv"), self.judge("log.csv", *part)
                self.assertEqual((copy["series"], judged(copy)[3]), (own["series"], judged(own)[3]))
                self.assertEqual([cause for _, cause in judged(copy)[2]], [cause for _, cause in judged(own)[2]])
                self.assertEqual(copy["streams"][0]["frames"], own["series"]["presented"]["frames"])

    def test_a_section_keeps_a_name_that_its_mark_got_later(self):
        frames = "10\n" * 300
        log = f"#frametail-recording,1\npresented_ms\n{frames}#mark,,,0\n{frames}#mark,,,3000,docks\n{frames}"
        copy = self.report("-", stdin=self.export("-", "--section", "docks", stdin=log).stdout)
        self.assertEqual([(each["name"], each["to_s"]) for each in copy["sections"]], [("docks", 6)])
        events = json.loads(self.export("-", "--as", "trace", stdin=log).stdout)["traceEvents"]
        self.assertEqual([(each["name"], each["ts"]) for each in events if each["ph"] == "I"], [("docks", 3000000)])

    def test_a_stall_keeps_the_frames_that_make_it_a_hitch(self):
        self.write("log.csv", "10\n" * 3000 + "# mark stall\n3000\n# mark after\n" + "10\n" * 3000)
        self.assertIn(
            "frames around them", self.frametail("export", "log.csv", "copy.csv", "--section", "stall").stdout
        )
        copy = self.judge("copy.csv", "--section", "auto")
        self.assertEqual(copy["series"], self.judge("log.csv", "--section", "stall")["series"])
        self.assertEqual((len(copy["hitches"]), copy["streams"][0]["frames"]), (1, 2001))

    def test_a_run_that_is_not_whole_stays_so(self):
        layer = "#frametail-layer,1\npresent_ns,swap_chain,thread,gpu_ns\n"
        recording = "#frametail-recording,1\npresented_ms\n"
        # Each with its status when the end is left out.
        for name, log, early in (
            ("unclosed", recording + "#open\n" + "10\n" * 500, 0),
            ("killed", layer + "".join(f"{n * 10**7},1,1,\n" for n in range(500)), 0),
            ("crashed", recording + "#note,Game failure,/opt/game crashed,*\n" + "10\n" * 500, 4),
            ("damaged", recording + "10\n" * 500 + "#skipped,50,3,no number\n", 4),
            ("two games", HEADER + (rows([10], "A.exe", 1) + rows([10], "B.exe", 2)) * 500, 4),
        ):
            for part, status in (((), 4), (("--skip", "1s"), 4), (("--until", "3s"), early)):
                with self.subTest(name, part=part):
                    self.frametail("report", "-", *part, *GATE, stdin=log, status=status)
                    self.frametail("report", "-", *GATE, stdin=self.export("-", *part, stdin=log).stdout, status=status)

    def test_no_file_is_replaced_unasked_and_the_log_never(self):
        log = self.write("log.csv", "10\n" * 10)
        kept = self.write("kept.csv", "mine")
        self.assertIn("--force", self.refusal("export", log, kept))
        self.assertIn("the log itself", self.refusal("export", log, "./log.csv", "--force"))
        self.assertIn("no section", self.refusal("export", log, kept, "--force", "--section", "boss"))
        self.assertIn("needs a log and a file", self.refusal("export", log, status=2))
        self.assertEqual((log.read_text(), kept.read_text()), ("10\n" * 10, "mine"))

    def test_a_name_that_asks_for_a_page_is_refused(self):
        log = self.write("log.csv", "10\n" * 10)
        for name, option in {"q.html": "--html", "q.HTM": "--html", "q.md": "--markdown", "q.svg": "--svg"}.items():
            self.assertIn(option, self.refusal("export", log, name, status=2))
            self.assertFalse((self.dir / name).exists())
            self.frametail("export", log, name, "--as", "recording")

    def test_a_recording_that_was_saved_with_another_separator_reads_the_same(self):
        notes = "#note,Driver,32.101.651.100,*\n#choice,,1,0,1500.5\n#limits,0,12500.25\n#open\n"
        named = telltale().replace("boss fight", "RT on; 1440p").replace("#note,GPU", notes + "#note,GPU")

        def saved(text, separator, split_directive):
            out = io.StringIO()
            for line in text.splitlines():
                cells = split_directive(line) if line[0] == "#" else line.split(",")
                if cells is None:
                    out.write(line + "\n")
                else:
                    csv.writer(out, delimiter=separator).writerow(cells + [""] * (30 - len(cells)))
            return out.getvalue()

        forms = {
            "cells": lambda line: line.split(","),
            "decimal commas": lambda line: [re.sub(r"^(\d+)\.(\d+)$", r"\1,\2", cell) for cell in line.split(",")],
            "one cell": lambda line: [line],
            "untouched": lambda line: None,
        }
        for text in (named, named + "#closed\n"):
            clean = self.report("-", "--hitches", stdin=text)
            for separator in ";\t":
                for name, form in forms.items():
                    with self.subTest(separator=separator, form=name):
                        self.assertEqual(self.report("-", "--hitches", stdin=saved(text, separator, form)), clean)

    def test_a_comma_in_another_logs_comment_makes_no_row(self):
        log = "Application;MsBetweenPresents\n" + "Game.exe;16,5\n" * 20
        self.assertEqual(self.report("-", stdin=log + "# capped at 59,9\n"), self.report("-", stdin=log))


class Resolutions(ExportCase):
    PARTS = (("700x550", "fifo", 600), ("200x200", "mailbox", 400))

    def picture(self, *arguments, **options):
        notes = self.report(*arguments, **options)["notes"]
        return notes["Resolution"], notes["Present mode"]

    def test_reports_and_copies_state_the_picture_of_their_own_frames(self):
        log = self.write("log.csv", resized(*self.PARTS))
        whole = self.export(log).stdout
        for part, picture in (
            (("--until", "2s"), ("700x550", "fifo")),
            (("--section", "1"), ("700x550", "fifo")),
            (("--section", "2"), ("200x200", "mailbox")),
            (("--skip", "7s"), ("200x200", "mailbox")),
            (("--skip", "5s"), ("200x200 (80%), 700x550 (20%)", "mailbox (80%), fifo (20%)")),
        ):
            with self.subTest(part):
                self.assertEqual(self.picture(log, *part), picture)
                self.assertEqual(self.picture("-", *part, stdin=whole), picture)
                self.assertEqual(self.picture("-", stdin=self.export(log, *part).stdout), picture)
                self.assertIn(f'"{picture[0]}"', self.export(log, *part, "--as", "trace").stdout)
        self.assertNotIn("200x200", self.export(log, "--until", "2s").stdout)

    def test_frameview_gives_each_size_that_its_rows_name(self):
        sizes = (["2560x1440"] * 19 + ["WINDOWED"]) * 30 + ["1280x720"] * 400
        log = "Application,Resolution,MsBetweenPresents\n" + "".join(f"Game.exe,{size},10\n" for size in sizes)
        for part, note in ((("--until", "5s"), "2560x1440"), ((), "2560x1440 (60%), 1280x720 (40%)")):
            self.assertEqual(self.report("-", *part, stdin=log)["notes"]["Resolution"], note)

    def test_the_users_note_comes_first(self):
        self.frametail(
            "watch", "-", "--json", "--note", "resolution=4k", "--record", "r.csv", stdin=resized(*self.PARTS)
        )
        for copy in (self.export("r.csv").stdout, self.export("r.csv", "--until", "2s").stdout):
            notes = self.report("-", stdin=copy)["notes"]
            self.assertEqual((notes["resolution"], notes.get("Resolution")), ("4k", None))

    def test_a_gate_goes_by_the_resolutions_that_count(self):
        for seed in range(1, 4):
            self.write(f"mixed/{seed}.csv", resized(*self.PARTS, seed=seed))
            self.write(f"large/{seed}.csv", resized(("700x550", "fifo", 1000), seed=seed + 3))
            self.write(f"small/{seed}.csv", resized(("200x200", "fifo", 1000), seed=seed + 6))
            self.write(f"halves/{seed}.csv", resized(("700x550", "fifo", 500), ("350x275", "fifo", 501), seed=seed))
        gate = ("--fail-if-worse", "10%")
        self.frametail("compare", "mixed", "--vs", "large", "--until", "5s", *gate)
        self.frametail("compare", "mixed", "--vs", "small", "--skip", "7s", *gate)
        self.frametail("compare", "halves", "--a-section", "1", "--b-section", "2", *gate)
        for part in ((), ("--until", "5s")):
            done = self.frametail("compare", "mixed", "--vs", "small", *part, *gate, status=4)
            self.assertIn("differ in resolution: 700x550", " ".join((done.stdout + done.stderr).split()))


class OtherTools(ExportCase):
    def test_mangohuds_layout_has_known_sensors_only_and_reads_back(self):
        self.write("log.csv", telltale().replace("Radeon RX 6800", '"llvmpipe (LLVM 15, 256 bits)"'))
        lines = self.export("log.csv", "--as", "mangohud").stdout.splitlines()
        self.assertEqual(
            lines[:4],
            [
                "os,cpu,gpu,ram,kernel,driver,cpuscheduler",
                ",,llvmpipe (LLVM 15 256 bits),33554432,6.9.3-zen1,,",
                "fps,frametime,gpu_temp,elapsed",
                "100,10,,10000000",
            ],
        )
        self.assertEqual(lines[3 + 301], "100,10,61,3100000000")
        copy, own = self.report("-", stdin="\n".join(lines) + "\n"), self.report("log.csv")
        self.assertEqual((copy["format"], copy["sampled"], copy["skipped_rows"]), ("MangoHud", False, 0))
        for key in ("frames", "avg_fps", "low_1", "max_ms"):
            self.assertEqual(copy["series"]["presented"][key], own["series"]["presented"][key])

    def test_samples_stay_samples(self):
        copy = self.export(FIXTURES / "mangohud-sampled.csv", "--as", "mangohud").stdout
        self.assertTrue(self.report("-", stdin=copy)["sampled"])

    def test_more_rows_than_an_upload_takes_get_a_warning(self):
        for count in (500000, 500001):
            said = self.frametail("export", "-", os.devnull, "--as", "mangohud", stdin="10\n" * count).stdout
            self.assertEqual("takes 500,000 rows" in said, count > 500000)

    def test_a_trace_has_every_track_and_its_slices_do_not_overlap(self):
        self.frametail("export", "-", "run.json", "--skip", "1s", stdin=telltale())
        events = json.loads((self.dir / "run.json").read_text())["traceEvents"]

        def of(category):
            return [each for each in events if each.get("cat") == category]

        self.assertEqual((len(of("frame")), of("frame")[0]["ts"]), (1002, 1000000))
        self.assertEqual(
            [(each["name"], each["ts"], each["dur"]) for each in of("hitch") + of("compile")],
            [("hitch: CPU taken", 3000000, 90000), ("hitch: shader", 6090000, 60000), ("12 pipelines", 6090000, 60000)],
        )
        names = ["boss fight", "name 1", "name 2", "name 3", "name 4"]
        self.assertEqual([each["name"] for each in of("section")], ["section 1", *names])
        self.assertEqual(
            [(each["name"], each["ts"]) for each in of("mark")],
            [(each["name"], each["ts"]) for each in of("section")[1:]],
        )
        self.assertEqual(
            {each["name"] for each in events if each["ph"] == "C"},
            {"Frame time", "GPU temp", "Thread Render", "Thread hidden A2", "Busiest other program"},
        )
        for slices in (of("frame"), of("section")):
            self.assertTrue(all(a["ts"] + a["dur"] == b["ts"] for a, b in zip(slices, slices[1:])))

    def test_the_chart_labels_hitches_with_their_causes_and_shades_sections(self):
        page = self.frametail("report", "-", "--html", "-", stdin=telltale()).stdout
        flags = re.findall(r'<g class="flag">.*?>([^<>]*)</text>', page)
        self.assertEqual(flags, ["▲90 ms CPU taken", "▲60 ms shader"])
        self.assertEqual(re.findall(r'<path class="(section.*?)"', page), ["section", "section even"] * 3)


class Machine(ExportCase):
    def test_a_launch_notes_the_machine_watched_or_not(self):
        game = self.script("game", MESA_GAME)
        for watching in (["--json"], []):
            self.frametail("run", "--with", "mesa", "--note", "cpu=mine", *watching, "--", game)
            notes = self.report("@1")["notes"]
            self.assertEqual((notes["Kernel"], notes["cpu"]), (os.uname().release, "mine"))
            self.assertNotIn("CPU", notes)

    def test_the_layers_own_gpu_is_noted(self):
        head = "#frametail-layer,1\npresent_ns,swap_chain,thread,gpu_ns\n#swapchain,1,64,48,fifo,Card,Own 1.0\n"
        self.write("layer.txt", head + "".join(f"{n * 10**7},1,1,\n" for n in range(200)))
        game = self.script("game", 'cp layer.txt "$FRAMETAIL_LAYER_FOLDER/vulkan-0001.csv"')
        self.frametail("run", "--with", "layer", "--json", "--", game)
        notes = self.report("@1")["notes"]
        self.assertEqual(
            [notes[key] for key in ("GPU", "Driver", "Resolution", "Kernel")],
            ["Card", "Own 1.0", "64x48", os.uname().release],
        )
        self.frametail("run", "--with", "layer", "--note", "GPU=mine", "--record", "copy.csv", "--", game)
        self.assertEqual([self.report(log)["notes"]["GPU"] for log in ("@1", "copy.csv")], ["mine", "mine"])

    def test_the_machine_fills_in_only_what_mangohud_leaves_out(self):
        head = "os,cpu,gpu,ram,kernel,driver,cpuscheduler\nLinux,Own CPU,Card,1000000,,,\nfps,frametime\n"
        self.write("hud.txt", head + "100,10\n" * 200)
        self.script(
            "bin/mangohud",
            '[ "$1" = --version ] && echo v0.8.2 && exit\n'
            'cp hud.txt "${PRESSURE_VESSEL_FILESYSTEMS_RW##*:}/game_2025-01-01_12-00-00.csv"\n',
        )
        self.env["PATH"] = f"{self.dir}/bin:{self.env['PATH']}"
        self.frametail("run", "--with", "mangohud", "--record", "kept.csv", "--", "true")
        for log in ("@1", "kept.csv"):
            notes = self.report(log)["notes"]
            self.assertEqual([notes[key] for key in ("CPU", "GPU", "Kernel")], ["Own CPU", "Card", os.uname().release])

    def test_another_spelling_of_the_machine_stops_no_gate(self):
        for side, notes in (
            ("old", "#note,CPU,Intel Xeon,*\n#note,GPU,RX 6800 (RADV NAVI21),*\n"),
            ("new", "#note,CPU,Intel(R) Xeon(R),*\n#note,GPU,RX 6800,*\n"),
        ):
            for run in range(3):
                frames = "".join(f"{ms:.4f}\n" for ms in jittery(2000, 10, side + str(run)))
                self.write(f"{side}/{run}.csv", "#frametail-recording,1\npresented_ms\n" + notes + frames)
        self.assertIn("differ in GPU", self.frametail("compare", "old", "--vs", "new", "--fail-if-worse", "5%").stdout)
