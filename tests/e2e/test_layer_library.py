"""The Vulkan layer inside the scripted game. These tests read its raw log."""

import collections
import csv
import json
import os
import re
import resource
import shutil
import signal
import statistics
import subprocess
import unittest
from pathlib import Path

from harness import FRAMETAIL, PATIENCE_S, Case, needs, wait_for

BUILT = Path(FRAMETAIL).parent / "tests" / "layer"
LAVAPIPE = Path("/usr/share/vulkan/icd.d/lvp_icd.x86_64.json")
VALIDATION = Path("/usr/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json")
EVERYTHING = "instances=2 devices=2 queues=2 windows=2 submits=3 recreate=9"
EVENTS = "kinds=own,waited,background,allocate first=0 gap=10 least=5 most=20"
CELLS = {
    "#process": 2,
    "#clock": 1,
    "#thread": 2,
    "#swapchain": 6,
    "#work": 7,
    "#dropped": 2,
    "#ended": 1,
    "#exited": 1,
}

Row = collections.namedtuple("Row", "ns swap_chain thread gpu_ns work")
Work = collections.namedtuple("Work", "thread pipelines shaders creating_ns allocating_ns submits quiet_ns")
Event = collections.namedtuple("Event", "frame length_ms kind pipelines creating_ms")


def needs_files(*paths):
    missing = [path.name for path in paths if not path.exists()]
    return unittest.skipIf(missing, f"needs {', '.join(missing)}")


def number(cell):
    return int(cell) if cell else None


class Log:
    """A whole log, checked against the rules of its format. Threads are given by their names."""

    def __init__(self, path):
        text = path.read_text()
        assert text.endswith("\n"), text[-200:]
        signature, header, *self.lines = csv.reader(text.splitlines())
        assert signature + header == "#frametail-layer 1 present_ns swap_chain thread gpu_ns".split()
        assert self.lines[0][0] == "#process" and len(self.notes("#process")) == 1
        self.rows, names, latest_ns, work = [], {}, {}, []
        for word, *cells in self.lines:
            assert len(cells) == CELLS.get(word, 3), [word, *cells]
            if word == "#thread":
                names[cells[0]] = cells[1]
            elif word == "#swapchain":
                latest_ns.setdefault(cells[0], -1)
            elif word == "#work":
                work.append(Work(names[cells[0]], *map(number, cells[1:])))
            elif word not in CELLS:
                assert int(word) > latest_ns[cells[0]], word
                latest_ns[cells[0]] = int(word)
                self.rows.append(Row(int(word), int(cells[0]), names[cells[1]], number(cells[2]), work))
                work = []
        self.dropped = sum(int(presents) for presents, _ in self.notes("#dropped"))
        self.endings = [word for word, *_ in self.lines if word in ("#ended", "#exited")]

    def notes(self, word):
        return [cells for first, *cells in self.lines if first == word]


@needs_files(BUILT / "game")
class LayerCase(Case):
    """The game runs on the null driver, with the layer's files as a launch writes them."""

    def setUp(self):
        super().setUp()
        self.folder = self.dir / "logs"
        self.folder.mkdir()
        self.path = self.folder / "vulkan-0001.csv"
        self.data = Path(self.write_files(self.dir / "state").strip())
        self.env.update(XDG_DATA_DIRS=str(self.data), FRAMETAIL_LAYER="1", FRAMETAIL_LAYER_FOLDER=str(self.folder))
        self.game = BUILT / "game"
        self.use_null_driver("driver.so")

    def write_files(self, state, status=0):
        done = subprocess.run([BUILT / "write_files", state], env=self.env, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout + done.stderr

    def use_null_driver(self, name):
        manifest = {"file_format_version": "1.0.0", "ICD": {"library_path": str(BUILT / name), "api_version": "1.3.0"}}
        self.env["VK_ICD_FILENAMES"] = str(self.write("driver.json", json.dumps(manifest)))
        self.surface = "headless=1"

    def use_lavapipe(self):
        command = "Xvfb -displayfd 1 -nolisten tcp -noreset".split()
        server = self.spawn(*command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.addCleanup(server.wait)
        self.addCleanup(server.terminate)
        self.env.update(DISPLAY=f":{int(server.stdout.readline())}", XDG_RUNTIME_DIR=str(self.dir))
        self.env.update(VK_ICD_FILENAMES=str(LAVAPIPE), LP_NUM_THREADS="1")
        self.surface = "headless=0"

    def time_gpu(self):
        self.env["FRAMETAIL_LAYER_GPU_TIMING"] = "1"

    def start(self, options, inside=(), **popen_options):
        command = [*inside, self.game, "truth", self.surface, "fps=500", "until=stop", *options.split()]
        self.addCleanup((self.dir / "stop").touch)
        return self.spawn(*command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **popen_options)

    def finish(self, game, status=0):
        """Let the game end, in silence, and read its truth."""
        (self.dir / "stop").touch()
        self.assertEqual((game.communicate(timeout=PATIENCE_S)[0], game.returncode), ("", status))
        (self.dir / "stop").unlink()
        *events, (_, presents) = map(str.split, (self.dir / "truth").read_text().splitlines())
        self.events = [Event(int(e[0]), float(e[2]), e[3], int(e[4]), float(e[5])) for e in events]
        self.presents = int(presents)

    def play(self, options, status=0, **how):
        """The log of a game that has a number of frames."""
        self.path.unlink(missing_ok=True)
        self.finish(self.start(options, **how), status)
        return Log(self.path)

    def play_whole(self, options, **how):
        log = self.play(options, **how)
        self.assertEqual((len(log.rows), log.notes("#dropped")), (self.presents, []))
        self.assertEqual([line[0] for line in log.lines[-2:]], ["#ended", "#exited"])
        return log

    def play_until(self, options, condition):
        """The log of a game that runs until its truth meets a condition."""
        truth = self.write("truth", "")
        game = self.start(options)
        wait_for(lambda: condition(truth.read_text()), truth.read_text)
        self.finish(game)
        return Log(self.path)

    def wait_for_text(self, pattern):
        wait_for(lambda: self.path.exists() and re.search(pattern, self.path.read_text()))


class Presents(LayerCase):
    def test_the_head_names_the_process_the_swap_chain_and_the_thread(self):
        self.game = shutil.copy(self.game, self.dir / 'a, "b"\tc')
        game = self.start("frames=3 fifo=1")
        self.finish(game)
        log = Log(self.path)
        self.assertEqual(log.notes("#process"), [[str(game.pid), 'a, "b"?c']])
        self.assertEqual(log.notes("#swapchain"), [["1", "64", "48", "fifo", 'Null, "no"?GPU', "null 1.0"]])
        self.assertEqual([row[1:4] for row in log.rows], [(1, "RenderThread", None)] * 3)

    @needs("bash")
    def test_under_wine_the_name_is_the_windows_programs_and_never_an_argument(self):
        self.game = shutil.copy(self.game, self.dir / "wine64-preloader")
        for word, name in (
            (r"C:\My Games\Quarry.EXE", "Quarry.EXE"),
            ("/games/quarry.exe", "quarry.exe"),
            ("a.exe --key secret.exe", "wine64-preloade"),
            ("quarry --key secret", "wine64-preloade"),
        ):
            log = self.play("frames=1", inside=["bash", "-c", 'exec -a "$0" "$@"', word])
            self.assertEqual(log.notes("#process")[0][1], name)

    def test_each_process_takes_the_first_free_number(self):
        kept = [self.write(f"logs/vulkan-000{n}.csv", "kept") for n in (1, 3)]
        for _ in range(2):
            self.finish(self.start("frames=5"))
        self.assertEqual([path.read_text() for path in kept], ["kept", "kept"])
        self.assertEqual([len(Log(self.folder / f"vulkan-000{n}.csv").rows) for n in (2, 4)], [5, 5])

    def test_several_of_everything_with_presents_from_several_threads(self):
        log = self.play_whole(f"frames=40 threads=1 {EVERYTHING}")
        self.assertEqual(collections.Counter(row.swap_chain for row in log.rows), {n: 40 for n in range(1, 9)})
        self.assertEqual(len(log.notes("#thread")), 8)

    def test_one_present_has_a_row_for_each_swap_chain(self):
        rows = self.play_whole("frames=10 windows=2 together=1").rows
        self.assertEqual([row.swap_chain for row in rows], [1, 2] * 10)
        self.assertEqual([row.ns for row in rows[::2]], [row.ns for row in rows[1::2]])

    def test_a_new_swap_chain_keeps_the_number(self):
        for old, endings in ((1, 1), (0, 3)):
            log = self.play_whole(f"frames=30 recreate=10 old={old}")
            self.assertEqual([cells[0] for cells in log.notes("#swapchain")], ["1"] * 3)
            self.assertEqual(len(log.notes("#ended")), endings)

    def test_a_mode_that_presents_choose_counts_from_the_first_or_once_it_has_lasted(self):
        log = self.play_whole("frames=150 choose=1")
        self.assertEqual([cells[3] for cells in log.notes("#swapchain")], ["fifo"])
        self.path.unlink()
        game = self.start("choose=200 windows=2 together=1")
        self.wait_for_text("#swapchain,2,.*mailbox")
        self.finish(game)
        modes = [(cells[0], cells[3]) for cells in Log(self.path).notes("#swapchain")]
        self.assertEqual(modes[:4], [("1", "fifo"), ("2", "fifo"), ("1", "mailbox"), ("2", "mailbox")])

    def test_a_renamed_thread_is_named_again(self):
        game = self.start("rename=Painter")
        self.wait_for_text("#thread,.*,Painter")
        self.finish(game)
        log = Log(self.path)
        self.assertEqual((log.rows[0].thread, log.rows[-1].thread), ("RenderThread", "Painter"))

    def test_the_ways_to_end_differ(self):
        self.assertEqual(self.play("frames=9 end=exit").endings, ["#exited"])
        log = self.play("frames=9 end=_exit")
        self.assertEqual((len(log.rows), log.endings), (9, ["#ended"]))
        for how, endings, wanted in (("slow", ["#ended"], "#ended"), ("hang", [], r"(\n\d.*){9}\n")):
            self.path.unlink()
            game = self.start(f"frames=9 end={how} wait=1000")
            self.wait_for_text(wanted)
            game.kill()
            self.assertEqual(Log(self.path).endings, endings)

    def test_a_game_whose_last_thread_ends_is_not_kept_alive(self):
        self.play_whole("frames=9 end=thread")

    def test_a_crash_leaves_the_rows_and_no_ending(self):
        game = self.start("end=crash")
        self.wait_for_text(r"\n\d.*\n")
        self.finish(game, -signal.SIGABRT)
        self.assertEqual(Log(self.path).endings, [])

    def test_a_child_that_exits_leaves_its_parents_log_alone(self):
        self.assertEqual(self.play_whole("frames=40 fork=exit").endings, ["#ended", "#exited"])
        self.assertEqual(list(self.folder.iterdir()), [self.path])

    def test_a_child_that_draws_has_a_log_of_its_own(self):
        self.finish(self.start("frames=40 fork=draw"))
        logs = [Log(path) for path in self.folder.iterdir()]
        self.assertEqual(sorted(len(log.rows) for log in logs), [7, 40])
        self.assertEqual([log.endings for log in logs], [["#ended", "#exited"]] * 2)

    @needs_files(BUILT / "game-32")
    def test_a_32_bit_game(self):
        self.game = BUILT / "game-32"
        self.use_null_driver("driver-32.so")
        self.time_gpu()
        log = self.play_whole(f"frames=30 threads=1 fork=exit churn=3 {EVERYTHING}")
        self.assertEqual({row.swap_chain for row in log.rows}, set(range(1, 9)))
        self.assertEqual({row.gpu_ns for row in self.play_whole("frames=60").rows}, {400_000})

    @needs_files(BUILT / "game-32")
    def test_a_32_bit_games_stack_is_aligned_before_a_call_is_passed_on(self):
        self.game = BUILT / "game-32"
        self.use_null_driver("driver-32.so")
        self.play_whole("frames=1 heavy=1 unaligned=1")

    def test_a_lower_layer_may_call_back_while_a_device_is_destroyed(self):
        self.env["NULL_DRIVER_CALL_BACK"] = "1"
        self.play_whole("frames=1")

    def test_the_writer_has_neither_the_core_nor_the_priority_of_the_games_thread(self):
        game = self.start("pin=1")
        self.wait_for_text(r"\n\d")
        threads = {path.read_text(): int(path.parent.name) for path in Path(f"/proc/{game.pid}/task").glob("*/comm")}
        self.assertEqual(len(os.sched_getaffinity(threads["RenderThread\n"])), 1)
        writer = threads["frametail-log\n"]
        self.assertEqual(os.sched_getaffinity(writer), os.sched_getaffinity(0))
        self.assertNotEqual(os.sched_getscheduler(writer), os.SCHED_RR)
        self.finish(game)

    @needs("bwrap")
    def test_in_a_container_with_its_own_process_numbers(self):
        bwrap = "bwrap --dev-bind / / --unshare-pid --proc /proc --tmpfs /dev/shm --die-with-parent".split()
        log = self.play_whole("frames=30 twin=logs/other.csv", inside=bwrap)
        self.assertEqual(log.notes("#process"), [["2", "game"]])
        self.assertTrue((self.folder / ".twin-0001-other.csv").exists())


class Working(LayerCase):
    def test_a_call_that_is_open_at_a_present_is_split_there(self):
        self.env["NULL_DRIVER_COMPILE_US"] = "300000"
        game = self.start("kinds=background first=0 least=1 most=1")
        self.wait_for_text(r"(?s)(#work,\d+,0,\d,\d+,0,0,0\n.*){3}")
        self.finish(game)
        rows = Log(self.path).rows
        # The thread was in one call for the whole of these frames.
        covered = [
            (row.ns - before.ns, row.work[0].creating_ns)
            for before, row in zip(rows, rows[1:])
            if all(r.work and (r.work[0].pipelines, r.work[0].quiet_ns) == (0, 0) for r in (before, row))
        ]
        self.assertEqual(statistics.median_low(frame_ns - creating_ns for frame_ns, creating_ns in covered), 0)

    def test_a_thread_that_is_cancelled_in_a_call_leaves_its_slot_at_rest(self):
        rows = self.play_whole("frames=23 cancel=10 churn=1").rows
        self.assertEqual([[work.pipelines > 0 for work in row.work] for row in rows[20:]], [[True], [], []])

    def test_the_slots_of_threads_that_have_ended_are_reused(self):
        for threads, lines in ((100, 100), (700, 511)):
            work = [work for work in self.play_whole(f"frames=22 churn={threads}").rows[20].work if work.pipelines]
            self.assertEqual((len(work), {line.thread for line in work}), (lines, {"Brief"}))
            self.assertGreaterEqual(sum(line.pipelines for line in work), threads)


@needs("Xvfb")
@needs_files(LAVAPIPE)
class OnLavapipe(LayerCase):
    def setUp(self):
        super().setUp()
        self.use_lavapipe()

    def test_each_event_is_on_its_thread_in_its_frame(self):
        kinds = ("own", "waited", "sleep", "allocate")
        log = self.play_until(
            f"kinds={','.join(kinds)} first=0 gap=10 least=30 most=40",
            lambda truth: all(truth.count(kind) >= 3 for kind in kinds),
        )
        self.assertEqual(len(log.rows), self.presents)
        self.assertRegex(",".join(log.notes("#swapchain")[0]), "^1,64,48,immediate,llvmpipe.*,llvmpipe Mesa")
        shares = []
        for event in self.events:
            row = log.rows[event.frame]
            if event.kind == "sleep":
                self.assertEqual(row.work, [])
                continue
            (work,) = row.work
            self.assertEqual((work.pipelines, work.shaders), (event.pipelines, event.pipelines))
            self.assertEqual(
                (work.thread, work.submits), ("Compiler", 0) if event.kind == "waited" else ("RenderThread", 1)
            )
            if event.kind == "allocate":
                self.assertEqual((work.creating_ns, work.quiet_ns), (0, None))
                self.assertTrue(0 < work.allocating_ns / 1e6 <= event.length_ms)
            else:
                self.assertTrue(0 < work.quiet_ns < row.ns - log.rows[event.frame - 1].ns - work.creating_ns)
                shares.append(work.creating_ns / 1e6 / event.creating_ms)
        self.assertTrue(0.98 < max(shares) <= 1.0001, shares)
        self.assertLessEqual(sum(len(row.work) for row in log.rows[1:]), len(self.events))

    def test_a_heavy_scene_keeps_the_gpu_busy_for_longer_than_a_light_one(self):
        self.time_gpu()
        busy_ns = []
        for heavy in (0, 1):
            rows = self.play_whole(f"frames=15 heavy={heavy} fps=0").rows
            busy_ns.append(statistics.median(row.gpu_ns for row in rows[3:]))
            self.assertLess(sum(row.gpu_ns or 0 for row in rows), rows[-1].ns)
        self.assertTrue(0 < 5 * busy_ns[0] < busy_ns[1], busy_ns)

    @needs_files(VALIDATION)
    def test_the_validation_layer_is_silent(self):
        self.env.update(
            XDG_DATA_DIRS=f"{self.data}:/usr/share",
            NODEVICE_SELECT="1",
            VK_INSTANCE_LAYERS="VK_LAYER_KHRONOS_validation",
            VK_LAYER_ENABLES="VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT",
        )
        # It sees the layer's own calls only if it is nearer to the driver.
        game = self.spawn(
            self.game, "truth", "frames=1", stderr=subprocess.PIPE, env={**self.env, "VK_LOADER_DEBUG": "layer"}
        )
        self.assertRegex(
            game.communicate()[1].decode(), "(?s)vkCreateDevice layer callstack.*FRAMETAIL.*KHRONOS_validation"
        )
        self.play_whole(f"frames=12 {EVERYTHING} {EVENTS}")
        self.time_gpu()
        # A game for Vulkan 1.0 may not be asked for its driver, and only this layer would object.
        for options in (f"frames=12 threads=1 {EVERYTHING}", "frames=70 submits=4 submit2=1", "frames=9 minor=0"):
            self.assertTrue(any(row.gpu_ns for row in self.play_whole(options).rows))


class GpuTiming(LayerCase):
    """The null driver's spans are 0.4 ms long, and each queue's begin 0.1 ms after the one before's."""

    def gpu_ns(self, options):
        self.time_gpu()
        return [row.gpu_ns for row in self.play_whole(f"fps=0 {options}").rows]

    def test_spans_are_summed_also_where_the_counter_wraps_and_slots_are_reused(self):
        for call in (0, 1):
            self.assertEqual(self.gpu_ns(f"frames=200 submit2={call}"), [400_000] * 200)
            # The timestamps are copied with a frame's first submit.
            self.assertEqual(self.gpu_ns(f"frames=99 submits=3 submit2={call}"), [400_000] + [1_200_000] * 98)

    def test_queues_that_overlap_are_not_counted_twice(self):
        self.assertEqual(self.gpu_ns("frames=60 queues=3 windows=3 together=1"), [600_000] * 180)
        self.assertEqual(set(self.gpu_ns("frames=60 queues=3 windows=3")[3:]), {600_000})

    def test_each_swap_chain_has_the_time_since_its_own_last_present(self):
        self.assertEqual(self.gpu_ns("frames=9 windows=2")[1:], [800_000] * 17)

    def test_a_frame_with_batches_that_were_not_timed_is_unknown(self):
        self.assertEqual(self.gpu_ns("frames=9 submits=200"), [None] * 9)

    def test_the_game_goes_on_when_the_driver_refuses_the_layer(self):
        self.env["NULL_DRIVER_FAIL"] = "vkCreateQueryPool"
        self.assertEqual(self.gpu_ns("frames=9"), [None] * 9)
        self.env["NULL_DRIVER_FAIL"] = "vkAllocateCommandBuffers"
        self.assertEqual(self.gpu_ns("frames=9"), [400_000] * 5 + [None] * 4)


class Failures(LayerCase):
    def check_counted(self, log):
        self.assertGreater(log.dropped, 0)
        self.assertEqual(len(log.rows) + log.dropped, self.presents)
        self.assertEqual(log.endings[-2:], ["#ended", "#exited"])

    def strace(self, fault):
        return ["strace", "-f", "-o", self.dir / "trace", "-e", "trace=fallocate", "-e", f"inject=fallocate:{fault}"]

    def test_it_logs_nothing_when_it_is_off_or_has_no_folder(self):
        usual = self.env
        for change in ({"FRAMETAIL_NO_LAYER": "0"}, {"FRAMETAIL_LAYER": "0"}, {"FRAMETAIL_LAYER_FOLDER": ""}):
            self.env = {**usual, **change}
            self.finish(self.start(f"frames=25 {EVERYTHING} {EVENTS}"))
            self.assertEqual((self.presents, list(self.dir.rglob("vulkan-*"))), (200, []))

    def test_with_no_memory_for_the_layer_every_call_is_passed_on(self):
        self.time_gpu()
        inside = ["env", f"LD_PRELOAD={BUILT / 'no_memory.so'}"]
        log = self.play(f"frames=12 instances=4 devices=4 queues=4 recreate=5 old=0 {EVENTS}", inside=inside)
        self.check_counted(log)
        self.assertEqual((len(log.rows), log.notes("#swapchain")[0][-2:]), (8 * 12, ["", ""]))

    def test_presents_before_the_folder_exists_are_counted(self):
        self.folder.rmdir()
        game = self.start("fps=50 open=drawing")
        wait_for((self.dir / "drawing").exists)
        self.folder.mkdir()
        self.wait_for_text(r"\n\d")
        self.finish(game)
        log = Log(self.path)
        self.check_counted(log)
        self.assertEqual(log.lines[2][0], "#dropped")

    def test_the_game_outlives_its_folder(self):
        game = self.start("")
        self.wait_for_text(r"\n\d")
        with open(self.path, encoding="utf-8") as log:
            shutil.rmtree(self.folder)
            self.finish(game)
            self.assertEqual(len(Log(self.write("kept.csv", log.read())).rows), self.presents)

    def test_a_limit_on_file_size_kills_nothing_and_logging_resumes(self):
        def limit(size, pid=0):
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

        game = self.start("", preexec_fn=lambda: limit(2000))
        self.wait_for_text("#dropped")
        limit(resource.RLIM_INFINITY, game.pid)
        wait_for(lambda: self.path.stat().st_size > 2000)
        self.finish(game)
        log = Log(self.path)
        self.check_counted(log)
        self.assertEqual(log.lines[-3][1], "1", "the last line before the endings is a row")

    def test_rows_that_come_one_by_one_leave_room_for_the_endings(self):
        game = self.start("fps=12", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (520, 520)))
        self.wait_for_text("#dropped")
        self.finish(game)
        self.check_counted(Log(self.path))

    def on_small_disk(self):
        """The log is copied out before the disk goes."""
        script = '"$@" && cp logs/vulkan-0001.csv kept.csv'
        self.path = self.dir / "kept.csv"
        return ["bwrap", "--dev-bind", "/", "/", "--size", "16384", "--tmpfs", self.folder, "sh", "-c", script, "sh"]

    @needs("bwrap")
    def test_a_full_disk_still_takes_the_count_and_the_endings(self):
        self.check_counted(self.play("frames=150 devices=4 windows=4", inside=self.on_small_disk()))

    @needs("bwrap", "strace")
    def test_a_full_disk_that_cannot_set_room_aside_keeps_whole_lines(self):
        inside = [*self.on_small_disk(), *self.strace("error=EOPNOTSUPP")]
        log = self.play("frames=150 devices=4 windows=4", inside=inside)
        self.assertLess(len(log.rows), self.presents)

    @needs("strace")
    def test_a_disk_that_stalls_costs_rows_and_does_not_hold_up_the_game(self):
        game = self.start("instances=4 devices=4 windows=4", inside=self.strace("delay_enter=3s:when=1"))
        self.wait_for_text(r"#dropped.*\n(#.*\n)*\d")
        self.finish(game)
        self.check_counted(Log(self.path))

    @needs("strace")
    def test_only_the_writer_touches_the_log_and_it_blocks_signals(self):
        self.play_whole(f"frames=30 {EVENTS}", inside=["strace", "-f", "-y", "-o", "trace"])
        trace = (self.dir / "trace").read_text()
        (writer,) = re.findall(r'(?m)^(\d+) +prctl\(PR_SET_NAME, "frametail-log"', trace)
        self.assertEqual(set(re.findall(rf"(?m)^(\d+) .*{self.folder}", trace)), {writer})
        self.assertRegex(trace, r"vulkan-0001.csv\", [^)]*O_CLOEXEC")
        self.path.unlink()
        game = self.start("")
        self.wait_for_text(r"\n\d")
        statuses = [path.read_text() for path in Path(f"/proc/{game.pid}/task").glob("*/status")]
        blocked = dict(re.search(r"(?s)Name:\s+(\S+).*SigBlk:\s+(\w+)", status).groups() for status in statuses)
        self.assertEqual((blocked["frametail-log"][-7:], blocked["RenderThread"][-7:]), ("ffbfeff", "0000000"))

    def test_a_game_that_takes_the_logs_descriptor_keeps_its_own_file_clean(self):
        self.play_whole("frames=24 fps=40 reopen=save.dat")
        self.assertEqual((self.dir / "save.dat").read_text(), "")


class Twins(LayerCase):
    def markers(self):
        return [path.name for path in self.folder.glob(".twin-*")]

    def test_a_file_that_the_game_opens_is_marked_while_it_runs(self):
        self.write("logs/another-process.csv", "")
        game = self.start("fps=100 open=logs/hud.csv")
        wait_for(self.markers)
        self.finish(game)
        self.assertEqual(self.markers(), [".twin-0001-hud.csv"])

    def offsets(self):
        marker = self.folder / ".twin-0001-hud.csv"
        return marker.exists() and list(filter(str.isdigit, marker.read_text().split()))

    def add_row(self, *names):
        for name in names:
            with open(self.folder / name, "a", encoding="utf-8") as log:
                log.write("row\n")

    @needs("strace")
    def test_a_file_that_begins_with_the_presents_is_marked_before_the_log_is_made(self):
        log = self.play_whole("frames=9 fps=50 twin=logs/hud.csv", inside="strace -f -o trace -e openat".split())
        made = re.findall(r"(\.twin-0001-hud|vulkan-0001)\.csv", (self.dir / "trace").read_text())
        # The log waits 100 ms for a twin, and a busy machine may hold up the game for longer.
        was_held_up = log.rows[2].ns - log.rows[0].ns > 80e6
        made = list(dict.fromkeys(made))
        self.assertEqual(sorted(made) if was_held_up else made, [".twin-0001-hud", "vulkan-0001"])

    def test_hidden_files_the_games_output_the_layers_logs_and_files_at_rest_are_not_twins(self):
        names = ".journal", "game.out", "vulkan-0009.csv", "vulkan-game.csv"
        files = " ".join(f"{fd}>>logs/{name}" for fd, name in enumerate((*names, "at-rest.csv"), 5))
        game = self.start("", inside=["sh", "-c", f'exec {files}; echo row >&9; exec "$@"', "sh"])
        self.wait_for_text(r"\n\d")
        self.add_row(*names)
        self.finish(game)
        self.assertEqual(self.markers(), [".twin-0001-vulkan-game.csv"])

    def test_a_parents_log_is_not_the_games_twin(self):
        game = self.start("", inside=["sh", "-c", 'exec 5>logs/launcher.csv; "$@"; true', "sh"])
        self.wait_for_text(r"\n\d")
        self.add_row("launcher.csv")
        self.finish(game)
        self.assertEqual(self.markers(), [])

    def test_what_a_file_gains_before_and_after_the_drawing_is_its_own(self):
        # A file's time must be clearly before the swap chain.
        script = 'exec 5>>logs/hud.csv; echo opengl >&5; sleep 0.03; exec "$@"'
        game = self.start("end=slow wait=1000", inside=["sh", "-c", script, "sh"])
        self.wait_for_text(r"\n\d")
        self.add_row("hud.csv")
        self.assertEqual(wait_for(self.offsets), ["0", "7"])
        (self.dir / "stop").touch()
        self.wait_for_text("#ended")
        wait_for(lambda: self.add_row("hud.csv") or len(self.offsets()) == 3)
        game.kill()
        self.assertIn(int(self.offsets()[2]), range(11, (self.folder / "hud.csv").stat().st_size, 4))

    def test_resizes_give_no_own_frames(self):
        self.play_whole("frames=3000 fps=0 recreate=2 old=0 twin=logs/hud.csv")
        self.assertEqual(self.offsets(), [])

    def test_a_swap_chain_without_a_present_gives_no_log(self):
        self.finish(self.start("until=truth twin=logs/hud.csv"))
        self.assertEqual((self.presents, [path.name for path in self.folder.iterdir()]), (0, ["hud.csv"]))


class Sanitized(LayerCase):
    def play_hard_cases(self, sanitizer, inside=()):
        manifest = json.loads((self.data / "vulkan/implicit_layer.d/frametail-64.json").read_text())
        manifest["layer"]["library_path"] = str(BUILT / f"layer-{sanitizer}.so")
        self.write("sanitized/vulkan/implicit_layer.d/layer.json", json.dumps(manifest))
        self.env["XDG_DATA_DIRS"] = str(self.dir / "sanitized")
        self.game = BUILT / f"game-{sanitizer}"
        for timing in "01":
            self.env["FRAMETAIL_LAYER_GPU_TIMING"] = timing
            for options in ("threads=1 old=0 churn=20", "together=1 submit2=1 open=logs/hud.csv rename=Painter"):
                self.play_whole(f"frames=100 {EVERYTHING} {EVENTS} {options}", inside=inside)
        self.assertEqual(self.play("frames=30 threads=1 windows=3 end=exit", inside=inside).endings, ["#exited"])

    # These compilers' sanitizers fail on a kernel that places programs very far apart.
    @needs("setarch")
    @needs_files(BUILT / "game-asan")
    def test_addresses_and_undefined_behaviour(self):
        self.play_hard_cases("asan", ["setarch", "-R"])

    @needs("setarch")
    @needs_files(BUILT / "game-tsan")
    def test_threads(self):
        self.play_hard_cases("tsan", ["setarch", "-R"])


class Files(LayerCase):
    def stamps(self):
        return {path: (path.stat().st_ino, path.read_bytes()) for path in self.data.rglob("*") if path.is_file()}

    @needs("readelf")
    @needs_files(BUILT / "game-32")
    def test_the_libraries_load_on_glibc_2_28_and_export_one_function(self):
        for bits in (64, 32):
            command = ["readelf", "-W", "-h", "-d", "-l", "--dyn-syms", self.data / f"libframetail-layer-{bits}.so"]
            facts = subprocess.run(command, env=self.env, capture_output=True, text=True, check=True).stdout
            self.assertRegex(facts, f"(?s)ELF{bits}.*GNU_STACK[^\n]* RW .*NODELETE")
            self.assertEqual(re.findall(r"NEEDED.*\[(.*)\]", facts), ["libpthread.so.0", "libc.so.6"])
            self.assertLessEqual(max(int(minor) for minor in re.findall(r"@GLIBC_2\.(\d+)", facts)), 28)
            # There these are in libpthread, and a version would tie them to libc.
            self.assertNotRegex(facts, r" (pthread|sem)_\w+@")
            self.assertEqual(
                re.findall(r"(?:GLOBAL|WEAK) +DEFAULT +\d+ (\S+)", facts), ["vkNegotiateLoaderLayerInterfaceVersion"]
            )

    def test_files_that_are_right_stay_and_a_damaged_one_is_replaced_whole(self):
        before = self.stamps()
        library = self.data / "libframetail-layer-64.so"
        with open(library, "r+b") as running:
            running.write(b"damage")
            running.flush()
            self.write_files(self.dir / "state")
            after = self.stamps()
        self.assertEqual([path for path in before if before[path] != after[path]], [library])
        self.assertEqual(after[library][1], before[library][1])

    def test_parallel_launches_leave_the_same_files(self):
        before = {path: content for path, (_, content) in self.stamps().items()}
        shutil.rmtree(self.dir / "state")
        launches = [self.spawn(BUILT / "write_files", self.dir / "state", stdout=subprocess.DEVNULL) for _ in range(8)]
        self.assertEqual([launch.wait() for launch in launches], [0] * 8)
        self.assertEqual({path: content for path, (_, content) in self.stamps().items()}, before)

    def test_a_state_folder_may_have_any_name_that_vulkan_can_be_given(self):
        self.env["XDG_DATA_DIRS"] = self.write_files(self.dir / 'my "état"').strip()
        self.play_whole("frames=3")
        self.assertIn("no colon", self.write_files(self.dir / "a:b", status=1))
        self.assertIn("cannot make", self.write_files(self.write("file", ""), status=1))
