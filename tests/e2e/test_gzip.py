"""Logs that are compressed with gzip."""

import gzip
import json
import os
import re
import shutil
import zlib

from harness import FIXTURES, HEADER, Case, codes, figures, frames_of, jittery, rows

LOG = HEADER + rows(jittery(3000, 10))


def packed(content):
    return gzip.compress(content.encode() if isinstance(content, str) else content, mtime=0)


def cut_after(text):
    """Gzip data that breaks off when it has given this text."""
    packer = zlib.compressobj(wbits=31)
    return packer.compress(text.encode()) + packer.flush(zlib.Z_SYNC_FLUSH)


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 0x55]) + data[at + 1 :]


class Reading(Case):
    def test_every_format_gives_the_same_figures(self):
        for path in sorted(path for path in FIXTURES.iterdir() if path.suffix in (".csv", ".json")):
            with self.subTest(path.name):
                copy = self.write(path.name + ".gz", packed(path.read_bytes()))
                self.assertEqual(figures(self.report(copy)), figures(self.report(path)))

    def test_a_long_unreal_capture_has_the_columns_that_its_end_names(self):
        body = "".join(f",{ms:.4f},9.1,6.25\n" for ms in jittery(20000, 10))
        text = f"EVENTS,FrameTime,GameThreadTime\n{body}EVENTS,FrameTime,GameThreadTime,GPUTime\n"
        self.assertEqual(self.report(self.write("u.csv.gz", packed(text)))["sensors"]["gpu_busy_ms"]["mean"], 6.25)

    def test_members_padding_and_utf_16(self):
        expected = figures(self.report("-", stdin=LOG))
        for name, data in {
            "members": packed(LOG[:1001]) + packed("") + packed(LOG[1001:]),
            "padding": packed(LOG) + bytes(512),
            "UTF-16": packed(LOG.encode("utf-16")),
        }.items():
            with self.subTest(name):
                for log in (self.report(self.write("any name", data)), self.report("-", stdin=data)):
                    self.assertEqual((figures(log), codes(log)), (expected, []))

    def test_every_command_reads_one(self):
        plain, path = self.write("plain/run.csv", LOG), self.write("packed/run.csv.gz", packed(LOG))
        expected = figures(self.report(plain))
        self.assertEqual(self.json("compare", plain, "--vs", path)["metrics"]["avg_fps"]["difference"], 0)
        self.assertEqual(*(self.json("estimate", "--from", log)["midpoint"] for log in (plain, path)))
        self.assertEqual(*(self.json("history", log.parent)["runs"][0]["avg_fps"] for log in (plain, path)))
        self.frametail("export", path, "out.csv")
        self.assertEqual(self.report("out.csv")["series"], expected["series"])
        replayed = self.frametail("replay", path, "--json", "--speed", "1000", "--skip", "10s").stdout.splitlines()
        self.assertEqual(json.loads(replayed[-1])["series"], self.report(plain, "--skip", "10s")["series"])
        for source in (path, path.parent):
            self.assertEqual(self.watch(source).until_frames(3000)["series"], expected["series"])

    def test_memory_does_not_grow_with_the_log(self):
        path = self.write("long.csv.gz", packed(HEADER) + 200 * packed(rows([10], name="G" * 100) * 10000))
        self.env["ASAN_OPTIONS"] = self.env.get("ASAN_OPTIONS", "") + ":quarantine_size_mb=1"
        peaks_kib = []
        for log in (self.write("short.csv.gz", packed(LOG)), path):
            with open(self.dir / "out.json", "w", encoding="utf-8") as out:
                usage = os.wait4(self.spawn(*self.program, "report", "--json", log, stdout=out).pid, 0)[2]
            peaks_kib.append(usage.ru_maxrss)
        self.assertEqual(frames_of(json.loads((self.dir / "out.json").read_text())["logs"][0]), 2_000_000)
        self.assertLess(peaks_kib[1] - peaks_kib[0], 50_000, "of 240 MB of text")


class Damage(Case):
    def test_one_that_is_cut_short_is_unfinished_and_passes_no_gate(self):
        for data, frames in ((cut_after(LOG), 3000), (packed(LOG)[:-1], 3000), (packed(LOG) + b"\x1f", 3000)):
            path = self.write("run.csv.gz", data)
            self.assertEqual((frames_of(self.report(path)), codes(self.report(path))), (frames, ["unfinished"]))
            for source in (["report", path], ["watch", "-"], ["watch", path, "--from-start", "--duration", "0.2s"]):
                done = self.frametail(*source, "--json", "--min", "avg_fps=1", stdin=data, status=4)
                self.assertIn("the gzip data is cut short", done.stdout)
        self.frametail("report", self.write("run.csv.gz", packed(LOG)), "--min", "avg_fps=1")

    def test_half_a_number_is_no_frame(self):
        log = self.report("-", stdin=cut_after("16.5\n" * 200 + "1"))
        self.assertEqual((frames_of(log), log["skipped_rows"]), (200, 1))

    def test_one_that_ends_before_a_frame_is_refused(self):
        for data in (packed(LOG)[:5], cut_after(HEADER), cut_after('{"Runs": [')):
            self.assertIn("gzip data is cut short", self.refusal("report", self.write("run.csv.gz", data)))

    def test_damage_is_named_whatever_the_text_has_become(self):
        data = packed(LOG)
        garbled = gzip.compress(("\x01" + LOG * 4).encode(), compresslevel=0)
        for damaged in (*(flipped(data, at) for at in (2, 12, 40, 5000, len(data) - 6)), data + b"16.7\n"):
            self.assertIn("gzip data is damaged", self.refusal("report", self.write("run.csv.gz", damaged)))
        self.assertIn("damaged", self.refusal("report", self.write("run.csv.gz", flipped(garbled, len(garbled) - 6))))

    def test_archives_are_named(self):
        self.write("logs/run.csv", LOG)
        self.assertIn(
            "tar archive", self.refusal("report", shutil.make_archive(self.dir / "a", "gztar", self.dir, "logs"))
        )
        self.assertIn("gzip twice", self.refusal("report", "-", stdin=packed(packed(LOG))))


class Names(Case):
    def test_a_folder_gives_the_same_logs_with_the_same_programs(self):
        files = {
            "Quarry_2026-03-04_05-06-07.csv": (FIXTURES / "mangohud.csv").read_bytes(),
            "Quarry_2026-03-04_05-06-07_summary.csv": (FIXTURES / "refused/mangohud_summary.csv").read_bytes(),
            "capture.json": (FIXTURES / "capframex.json").read_bytes(),
            "frametime_(ms)": "0.1\n" * 200,
            "notes.txt": "Second try\n",
        }
        for name, content in files.items():
            self.write(f"plain/{name}", content)
            self.write(f"packed/{name}.gz", packed(content))
        plain, unpacked = (
            [(figures(log), codes(log)) for log in self.json("report", folder)["logs"]]
            for folder in ("plain", "packed")
        )
        self.assertEqual((len(unpacked), unpacked[0][0]["process"], unpacked), (3, "Quarry", plain))
        dates = {run["process"]: run["started"] for run in self.json("history", "packed")["runs"]}
        self.assertTrue(dates["Quarry"].startswith("2026-03-04T05:06:07"))

    def test_no_plain_text_is_written_under_such_a_name(self):
        log = self.write("run.csv", LOG)
        for command in (
            ["export", log],
            ["export", log, "--as", "mangohud"],
            ["watch", "-", "--json", "--record"],
            ["report", log, "--html"],
            ["report", log, "--min", "avg_fps=1", "--junit"],
            ["compare", log, "--vs", self.write("other.csv", LOG), "--svg"],
        ):
            with self.subTest(command):
                status = 2 if "--junit" in command else 3
                self.assertIn("run gzip", self.refusal(*command, "out.gz", stdin=LOG, status=status))
                self.assertFalse((self.dir / "out.gz").exists())

    def test_a_copy_beside_its_original_is_no_second_run(self):
        self.write("logs/1.csv", LOG)
        self.write("logs/1.csv.gz", packed(LOG))
        self.write("logs/2.csv.gz", packed(LOG))
        self.assertEqual([log["file"] for log in self.json("report", "logs")["logs"]], ["logs/1.csv", "logs/2.csv.gz"])
        self.assertEqual([(b["name"], b["runs"]) for b in self.json("trend", "logs")["builds"]], [("1", 1), ("2", 1)])
        self.write("logs/1.csv.gz", packed(LOG + rows([10])))
        self.assertEqual(len(self.json("report", "logs")["logs"]), 3)

    def test_a_damaged_build_is_not_passed_over(self):
        for ending in (".csv", ".txt"):
            for build in range(1, 7):
                self.write(f"builds{ending}/{build}/run{ending}", LOG)
            self.write(f"builds{ending}/7/run{ending}.gz", flipped(packed(LOG), 12))
            done = self.frametail("trend", f"builds{ending}", "--min", "avg_fps=1", status=4)
            self.assertIn("damaged", done.stdout)

    def test_a_launch_is_the_same_whichever_of_its_logs_are_compressed(self):
        def outcome():
            runs = self.json("history", "logs")["runs"]
            return self.report(launch, "--hitches", "--section", "all"), [run["avg_fps"] for run in runs]

        for stored in FIXTURES.glob("stored-*/*.run"):
            shutil.rmtree(self.dir / "logs", ignore_errors=True)
            launch = shutil.copytree(stored, self.dir / "logs" / stored.name)
            expected = outcome()
            for log in sorted(
                path for path in launch.iterdir() if re.search(r"^[^.].*csv$|^(\.kept.*)?frame", path.name)
            ):
                with self.subTest(launch=stored.name, log=log.name):
                    copy = self.write(f"{log}.gz", packed(log.read_bytes()))
                    shutil.copystat(log, copy)
                    self.assertEqual(outcome(), expected)
                    log.unlink()
                    self.assertEqual(outcome(), expected)

    def test_a_launch_is_never_read_without_a_part_that_was_compressed(self):
        launch = "logs/game_2026-03-04_05-06-07.run"
        self.write(f"{launch}/b.csv", LOG)
        for data, reason in ((cut_after(LOG), "cut short"), (flipped(packed(LOG), 12), "damaged")):
            self.write(f"{launch}/a.csv.gz", data)
            self.assertRegex(self.refusal("report", launch), f"a.csv.gz.*{reason}")
        self.write(f"{launch}/a.csv.gz", packed(LOG))
        self.assertEqual(sum(stream["frames"] for stream in self.report(launch)["streams"]), 6000)
        self.assertIn("use frametail report", self.refusal("watch", launch, "--json"))
        self.write(f"{launch}/.journal.gz", packed(""))
        self.assertIn("notes are compressed", self.refusal("report", launch))
        (self.dir / launch / "b.csv").unlink()
        self.assertEqual(frames_of(self.report("logs")), 3000)

    def test_a_followed_folder_does_not_count_a_log_again_when_it_is_compressed(self):
        log = self.write("logs/a.csv", HEADER)
        watcher = self.watch("logs")
        self.append(log, rows([10] * 200))
        watcher.until_frames(200)
        self.write("logs/a.csv.gz", packed(log.read_bytes()))
        self.write("logs/b.csv", HEADER + rows([10] * 50))
        watcher.until(lambda line: frames_of(line) >= 250)
        self.assertEqual([stream["frames"] for stream in watcher.stop()["streams"]], [200, 50])
