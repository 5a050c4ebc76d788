"""Every format, files as people save them, and input that must be refused."""

import json
import random
import re
import resource
import subprocess
from pathlib import Path

from harness import FIXTURES, FRAMETAIL, HEADER, PATIENCE_S, Case, codes, figures, frames_of, jittery, rows

# Each fixture holds the same 20 frames: 240 ms, with one hitch of 40.5 ms.
FORMATS = {
    "presentmon-1.csv": ("PresentMon", "presented", "unknown"),
    "presentmon-2.csv": ("PresentMon", "presented", "gpu"),
    "presentmon-2-metrics.csv": ("PresentMon", "rendered", "gpu"),
    "presentmon-generated.csv": ("PresentMon", "rendered", "gpu"),
    "ocat.csv": ("OCAT", "presented", "unknown"),
    "frameview.csv": ("FrameView", "presented", "gpu"),
    "capframex.csv": ("CapFrameX", "presented", "unknown"),
    "capframex.json": ("CapFrameX", "presented", "gpu"),
    "fraps.csv": ("Fraps", "presented", "unknown"),
    "mangohud.csv": ("MangoHud", "presented", "gpu"),
    "mangohud-microseconds.csv": ("MangoHud", "presented", "gpu"),
    "mesa-overlay.csv": ("Mesa overlay", "presented", "unknown"),
    "plain.txt": ("frame times", "presented", "unknown"),
    "recording-v1.csv": ("PresentMon", "presented", "gpu"),
}


def resavings(text):
    """The same table as other programs save it, by name."""
    lines = text.splitlines()
    at = next(i for i, line in enumerate(lines) if "MsBetween" in line or line.startswith(("fps", "Frame,")))
    table = [line.split(",") for line in lines[at:]]

    def rebuild(cell=lambda c: c, row=lambda r: r, separator=",", head=lambda c: c):
        changed = [[head(c) for c in table[0]]] + [[cell(c) for c in r] for r in table[1:]]
        return "\n".join(lines[:at] + [separator.join(row(r)) for r in changed]) + "\n"

    def comma(cell):
        return cell.replace(".", ",") if re.fullmatch(r" *[-\d.e+]+", cell) else cell

    def exponent(cell):
        return f"{float(cell):.9E}" if re.fullmatch(r"\d+\.\d+", cell) else cell

    return {
        "BOM": "\ufeff" + text,
        "UTF-16 LE": ("\ufeff" + text).encode("utf-16-le"),
        "UTF-16 BE": ("\ufeff" + text).encode("utf-16-be"),
        "UTF-16 without a mark": text.encode("utf-16-le"),
        "CRLF": text.replace("\n", "\r\n"),
        "CR": text.replace("\n", "\r"),
        "no last line end": text.rstrip("\n"),
        "semicolons": rebuild(separator=";"),
        "semicolons, decimal commas": rebuild(comma, separator=";"),
        "tabs, decimal commas": rebuild(comma, separator="\t"),
        "quoted": rebuild(lambda c: f'"{c}"', head=lambda c: f'"{c}"'),
        "quoted decimal commas": rebuild(lambda c: f'"{comma(c)}"'),
        "padded capitals": rebuild(head=lambda c: f"  {c.upper()} "),
        "reordered": rebuild(row=lambda r: r[::-1]),
        "title lines": "Benchmark run 3\nTuesday\n\n" + text,
        "blank rows": text.replace("\n", "\n\n") + ",,,,\n",
        "trailing separators": rebuild(row=lambda r: r + ["", ""]),
        "exponents": rebuild(exponent),
    }


class Formats(Case):
    def test_each_format_gives_the_same_frames(self):
        for name, expected in FORMATS.items():
            with self.subTest(name):
                log = self.report(FIXTURES / name)
                series = log["series"][log["basis"]]
                self.assertEqual((log["format"], log["basis"], log["bottleneck"]["verdict"]), expected)
                self.assertEqual([series[key] for key in ("frames", "avg_ms", "max_ms", "hitches")], [20, 12, 40.5, 1])
                self.assertEqual(log["skipped_rows"], name == "recording-v1.csv")

    def test_what_a_log_offers_is_carried(self):
        log = self.report(FIXTURES / "presentmon-2.csv")
        means = {key: value["mean"] for key, value in log["sensors"].items()}
        self.assertEqual(
            means,
            {
                "cpu_busy_ms": 11.875,
                "gpu_busy_ms": 11.76,
                "display_latency_ms": 14.5,
                "animation_error_ms": 0.25,
                "gpu_load_pct": 98,
                "cpu_load_pct": 31.5,
                "gpu_temp_c": 68,
                "gpu_clock_mhz": 2505,
                "gpu_power_w": 181.5,
                "vram_used_gib": 6,
                "vram_size_gib": 8,
            },
        )
        self.assertEqual((log["present_mode"], log["dropped_frames"]), ("Hardware: Independent Flip", 0))
        self.assertEqual(self.report(FIXTURES / "mangohud.csv")["notes"]["GPU"], "Sample GPU (LLVM 15, 256 bits)")
        self.assertEqual(self.report(FIXTURES / "frameview.csv")["notes"]["Resolution"], "2560x1440")

    def test_limit_flags_and_full_video_memory_are_noted(self):
        text = (FIXTURES / "presentmon-2.csv").read_text("utf-8").replace(",0,0,31.5", ",0,1,31.5")
        notes = self.report("-", "--vram", "6.1", stdin=text)["bottleneck"]["notes"]
        self.assertEqual([note["code"] for note in notes], ["heat-limit", "memory-pressure"])

    def test_a_version_1_recording_opens_whole(self):
        log = self.report(FIXTURES / "recording-v1.csv")
        self.assertEqual(
            [(s["process"], s["frames"]) for s in log["streams"]],
            [("Quarry.exe", 20), (None, 20), ("Other, Game.exe", 8)],
        )
        self.assertEqual((log["notes"]["preset"], log["notes"]["version"]), ("Ultra", "=1.2, beta"))
        self.assertEqual(log["sensors"], self.report(FIXTURES / "presentmon-2.csv")["sensors"])
        newer = (FIXTURES / "recording-v1.csv").read_text().replace("recording,1", "recording,99")
        self.assertIn("newer frametail", self.refusal("report", "-", stdin=newer))

    def test_a_comment_in_a_recording_is_passed_over(self):
        log = self.report("-", stdin="presented_ms\n10\n#weather,fine\n#load,,resting\n#cause,,luck\n10\n")
        self.assertEqual((frames_of(log), log["skipped_rows"]), (2, 0))

    def test_files_that_are_not_frames_are_refused_by_name(self):
        causes = {
            "afterburner.hml": "Afterburner",
            "frameview-summary.csv": "FrameView summary",
            "mangohud_summary.csv": "MangoHud summary",
            "mangohud-0.5.csv": "before 0.6",
            "mangohud-locale.csv": "locale",
            "mesa-summed.csv": "fps_sampling_period=0",
        }
        for name, cause in causes.items():
            self.assertIn(cause, self.refusal("report", FIXTURES / "refused" / name))

    def test_an_unusable_file_says_which_kind_it_is(self):
        self.assertIn("missing", self.refusal("report", "nothing.csv"))
        for cause, content in {
            "empty": "",
            "binary": random.Random(1).randbytes(4000),
            "unrecognised": "Dear diary,\nhello\n",
            "no rows": HEADER,
            "ambiguous": "Application;MsBetweenPresents\na.exe;16.666.700\n",
        }.items():
            self.write("log.csv", content)
            self.assertRegex(self.refusal("report", "log.csv"), f"log.csv: .*{cause}")
            self.assertRegex(self.refusal("replay", "log.csv"), f"log.csv: .*{cause}")

    def test_resaved_files_give_the_same_figures(self):
        for name in ("presentmon-2.csv", "mangohud.csv", "fraps.csv"):
            clean = figures(self.report(FIXTURES / name))
            for how, content in resavings((FIXTURES / name).read_text("utf-8-sig")).items():
                with self.subTest(f"{name}: {how}"):
                    self.assertEqual(figures(self.report("-", stdin=content)), clean)

    def test_a_byte_that_is_not_utf_8_changes_no_figure(self):
        for text in ("frametime (µs)\n16000\n16000\n", "frame;frametime_us\n1;16\u00a0000\n2;16’000\n"):
            with self.subTest(text):
                series = self.report("-", stdin=text.encode("cp1252"))["series"]["presented"]
                self.assertEqual((series["frames"], series["avg_ms"]), (2, 16))

    def test_odd_names_are_kept(self):
        self.assertEqual(
            self.report("-", stdin=(HEADER + rows([10], "Café.exe")).encode("latin-1"))["process"], "Caf\ufffd.exe"
        )
        self.assertEqual(
            self.report("-", stdin=HEADER + rows([10], "Papers, Please.exe"))["process"], "Papers, Please.exe"
        )

    def test_a_german_locale_changes_no_number(self):
        expected = self.frametail("report", "--json", FIXTURES / "mangohud.csv").stdout
        made = subprocess.run(
            ["sh", "-c", "localedef -i de_DE -f UTF-8 ./de_DE.UTF-8"], cwd=self.dir, capture_output=True, check=False
        )
        if made.returncode != 0:
            self.skipTest("needs locales")
        self.env.update(LOCPATH=str(self.dir), LC_ALL="de_DE.UTF-8")
        self.assertEqual(subprocess.check_output(["locale", "decimal_point"], env=self.env), b",\n")
        self.assertEqual(self.frametail("report", "--json", FIXTURES / "mangohud.csv").stdout, expected)

    def test_a_log_that_another_program_truncated_is_still_read(self):
        text = "\0" * 5000 + "00\n" + "0, 0, 100.00, 10000\n" * 50
        log = self.report("-", stdin=text)
        self.assertEqual((frames_of(log), log["series"]["presented"]["avg_fps"]), (50, 100))
        self.assertIn("truncated", codes(log))


class Meaning(Case):
    def test_the_average_is_frames_over_time(self):
        self.assertEqual(self.report("-", stdin="1\n4\n")["series"]["presented"]["avg_fps"], 400)

    def test_lows_differ_by_kind(self):
        low = self.report("-", stdin="10\n" * 999 + "1000\n")["series"]["presented"]["low_1"]
        self.assertEqual((low["percentile"], round(low["average"], 2)), (100, 9.17))

    def test_fifty_rows_have_unknown_lows(self):
        log = self.report("-", stdin="10\n" * 50)
        self.assertEqual((log["series"]["presented"]["low_1"], codes(log)), (None, ["short"]))
        for form in ([], ["--csv"], ["--markdown"], ["--html", "-"]):
            self.assertNotRegex(self.frametail("report", "-", *form, stdin="10\n" * 50).stdout, r"(?i)\b(nan|inf)\b")

    def test_a_generated_row_is_no_rendered_frame(self):
        text = "Application,FrameType,FrameTime,DisplayedTime\ng.exe,AMD AFMF,0,7.4\ng.exe,Application,14.77,7.37\n"
        log = self.report("-", stdin=text)
        self.assertEqual((log["basis"], frames_of(log), log["series"]["displayed"]["frames"]), ("rendered", 1, 2))
        self.assertEqual(self.report("-", "--frames", "displayed", stdin=text)["basis"], "displayed")
        self.assertIn("no presented frames", self.refusal("report", "-", "--frames", "presented", stdin=text))

    def test_several_rows_for_one_present_count_once(self):
        text = "Application,FrameType,TimeInMs,MsBetweenPresents,MsBetweenAppStart,MsBetweenDisplayChange\n" + "".join(
            f"g.exe,Intel XeSS-FG,{20 * i},20,0,10\ng.exe,Application,{20 * i},20,20,10\n" for i in range(50)
        )
        rates = {name: series["avg_fps"] for name, series in self.report("-", stdin=text)["series"].items()}
        self.assertEqual(rates, {"rendered": 50, "presented": 50, "displayed": 100})

    def test_interleaved_processes_are_two_streams(self):
        text = "Application,ProcessID,TimeInSeconds,MsBetweenPresents\n" + "".join(
            f"a.exe,1,{5 + i / 100},10\n" + f"b.exe,2,{i / 50},20\n" * (i % 2) for i in range(100)
        )
        self.assertEqual(
            [(s["process"], s["frames"]) for s in self.report("-", stdin=text)["streams"]],
            [("a.exe", 100), ("b.exe", 50)],
        )
        for wanted in ("B", "b.exe", "2"):
            self.assertEqual(self.report("-", "--process", wanted, stdin=text)["series"]["presented"]["avg_fps"], 50)
        self.assertRegex(self.refusal("report", "-", "--process", "c", stdin=text), r"a\.exe.*b\.exe")

    def test_the_verdict_goes_by_the_gpu_alone(self):
        def verdict(header, row, frames_ms):
            return self.report("-", stdin=header + "\n" + "".join(row(ms) + "\n" for ms in frames_ms))["bottleneck"][
                "verdict"
            ]

        busy = "Application,FrameTime,CPUBusy,GPUBusy"
        uneven = jittery(1000, 12.3)
        self.assertEqual(verdict(busy, lambda ms: f"g,{ms},{ms},NA", uneven), "unknown")
        self.assertEqual(verdict("fps,frametime,gpu_load", lambda ms: f"{1000 / ms},{ms},0", uneven), "unknown")
        self.assertEqual(verdict(busy, lambda ms: f"g,{ms},19.9,19.8", jittery(1000, 20)), "gpu")
        self.assertEqual(verdict(busy, lambda ms: f"g,{ms},16.6,6", [16.67] * 1000), "capped")

    def test_a_sampled_log_is_timed_by_its_clock(self):
        log = self.report(FIXTURES / "mangohud-sampled.csv")
        self.assertEqual((log["sampled"], log["duration_s"]), (True, 1.9))
        self.assertIn("log_interval=0", log["warnings"][0]["message"])

    def test_a_real_stall_is_kept_and_uptime_is_not(self):
        self.assertEqual(self.report("-", stdin="7000\n10\n10\n")["series"]["presented"]["max_ms"], 7000)
        self.assertEqual(
            self.report("-", stdin="fps,frametime\n0.001,1e+06\n100,10\n0.142857,7000\n")["duration_s"], 7.01
        )

    def test_skip_and_until_trim_by_the_logs_own_time(self):
        text = "500\n" * 4 + "10\n" * 300 + "250\n" * 8
        series = self.report("-", "--skip", "2", "--until", "5000ms", stdin=text)["series"]["presented"]
        self.assertEqual((series["frames"], series["max_ms"]), (300, 10))
        self.assertIn("--skip", self.refusal("report", "-", "--skip", "1m", stdin=text))

    def test_damage_is_skipped_and_counted_but_a_repeated_header_is_none(self):
        log = self.report(
            "-", stdin=HEADER + rows([10] * 5) + "Game.exe,7\n" + HEADER + rows([-1, 10]) + "Game.exe,7,0x10,1"
        )
        self.assertEqual((frames_of(log), log["skipped_rows"]), (6, 3))
        self.assertIn("line 7", log["warnings"][0]["message"])


class HardInput(Case):
    def test_the_first_row_that_proves_a_decimal_mark_settles_it(self):
        mixed = (
            "Application;MsBetweenPresents;MsUntilDisplayed;MsBetweenDisplayChange\n"
            + "a.exe;16,5;3.25;16.5\na.exe;1.016;3.25;16.5\n"
        )
        for text in ("16.5\n17.25\n1,016\n", "16,5\n17,25\n1.016\n", mixed):
            self.assertEqual(self.report("-", stdin=text)["series"]["presented"]["max_ms"], 1016, text)

    def limited(self, producer):
        """Report on a shell command's output in 256 MiB, which a sanitizer's shadow memory would not fit."""
        is_sanitized = b"__asan_init" in Path(FRAMETAIL).read_bytes()
        limit = None if is_sanitized else lambda: resource.setrlimit(resource.RLIMIT_AS, (256 << 20, 256 << 20))
        source = self.spawn("sh", "-c", producer, stdout=subprocess.PIPE)
        with source.stdout:
            return subprocess.run(
                [FRAMETAIL, "report", "--json", "-"],
                stdin=source.stdout,
                capture_output=True,
                text=True,
                preexec_fn=limit,
                timeout=5 * PATIENCE_S,
                check=False,
            )

    def test_cells_far_to_the_right_still_count_late_in_a_wide_log(self):
        spare = "".join(f",Core {i}" for i in range(60))
        rows = [f"Game.exe,0xA,10{',12.5' * 60}" for _ in range(6000)]
        damaged = [*rows, rows[0][:-5], rows[0] + ",1", rows[0] + ",,", rows[0]]
        header = f"Application,SwapChainAddress,MsBetweenPresents{spare}"
        log = self.report(self.write("a.csv", "\n".join([header, *damaged, ""])))
        self.assertEqual((log["skipped_rows"], frames_of(log)), (2, 6002))
        named = [f"{row},{'ab'[i >= 5000]}" for i, row in enumerate(rows)]
        log = self.report(self.write("b.csv", "\n".join([f"{header},Scene", *named, ""])))
        self.assertEqual([section["name"] for section in log["sections"]], ["a", "b"])
        loads = [f"{row},{90 if i >= 5000 else 30}" for i, row in enumerate(rows)]
        log = self.report(self.write("c.csv", "\n".join([f"{header},GPUUtilization", *loads, ""])))
        self.assertAlmostEqual(log["sensors"]["gpu_load_pct"]["mean"], 40)

    def test_a_huge_line_is_refused_or_counted(self):
        line = "head -c 20000000 /dev/zero | tr '\\0' 7"
        self.assertIn("64 KiB", self.limited(line).stderr)
        log = json.loads(self.limited(f"echo 10; {line}; echo; echo 10").stdout)["logs"][0]
        self.assertEqual((frames_of(log), log["skipped_rows"]), (2, 1))

    def test_countless_processes_are_counted(self):
        done = self.limited("echo ProcessID,MsBetweenPresents; seq 50000 | sed 's/$/,10/'")
        log = json.loads(done.stdout)["logs"][0]
        self.assertEqual(len(log["streams"]), 64)
        self.assertIn("49,936 rows", str(log["warnings"]))

    def test_a_capture_that_memory_cannot_hold_says_so(self):
        # A sanitizer's shadow memory does not fit under such a limit, so it limits each allocation.
        is_sanitized = b"__asan_init" in Path(FRAMETAIL).read_bytes()
        self.write(
            "big.json",
            json.dumps({"Info": {"Comment": "x" * 12_000_000}, "Runs": [{"CaptureData": {"MsBetweenPresents": [10]}}]}),
        )
        outcomes = set()
        for mib in range(24, 100, 8):
            self.env["ASAN_OPTIONS"] = f"allocator_may_return_null=1:detect_leaks=0:max_allocation_size_mb={mib - 20}"
            done = subprocess.run(
                [FRAMETAIL, "report", self.dir / "big.json"],
                capture_output=True,
                text=True,
                check=False,
                env=self.env,
                preexec_fn=None
                if is_sanitized
                else lambda size=mib << 20: resource.setrlimit(resource.RLIMIT_AS, (size, size)),
            )
            outcomes.add((done.returncode, "memory" in done.stderr))
        self.assertEqual(outcomes, {(3, True), (0, False)})

    def test_hostile_json_and_headers_are_refused(self):
        producers = {
            "JSON": "printf '{\"a\":'; yes '[' | head -n 1000000; echo '}'",
            "128 MiB|memory": "printf '{\"Runs\":['; yes '1,' | head -c 140000000",
            "1,024 columns": "printf MsBetweenPresents; seq -s, 0 2000 | cut -c2-",
            "too many columns: a line": "seq -s, -f c%g 2000 | sed 's/$/,MsBetweenPresents/'",
            "too many columns or": "seq -s, -f column%g 20000",
            "too much text.*1 MiB": "yes some title",
        }
        for cause, producer in producers.items():
            done = self.limited(producer)
            self.assertEqual(done.returncode, 3)
            self.assertRegex(done.stderr, cause)

    def test_escape_sequences_never_come_out(self):
        name = self.write("\x1b[31m.csv", HEADER + rows([10] * 5, "\x1b]0;x\x07\x9b2J.exe")).name
        for arguments in (
            ["report", name],
            ["report", name, name, "--csv"],
            ["compare", name, "--vs", name],
            [name, "--duration", "0.1"],
        ):
            self.assertNotRegex(self.frametail(*arguments).stdout, "[\x1b\x07\x9b]")
        self.assertNotRegex(self.refusal("report", name, "--process", "x"), "[\x1b\x07\x9b]")
