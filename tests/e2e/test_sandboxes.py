"""Flatpak's and Snap's Steam, with bubblewrap laid out as each is: the steps that doctor gives, seen from outside."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

from harness import FRAMETAIL, PATIENCE_S, Case, frames_of, needs, wait_for, words
from screens import Tmux
from test_mangohud import CUBE
from test_run import MESA_GAME, PLAYS_ON

FLATPAK_ID = "com.valvesoftware.Steam"
HOMES = {"flatpak": f".var/app/{FLATPAK_ID}", "snap": "snap/steam/common"}
SIGNS = {"flatpak": {"FLATPAK_ID": FLATPAK_ID}, "snap": {"SNAP_NAME": "steam"}}
LOGS = ".local/state/frametail/logs"
MANGOHUD_LOG = "game_2026-01-01_12-00-00.csv"
OPTION = "~/frametail run -- %command%"
STATIC_PROGRAM = "/sbin/ldconfig"


class WithSteam(Case):
    def install(self, kind):
        home = self.dir / "home" / HOMES.get(kind, ".steam")
        home.mkdir(parents=True)
        return home

    def steams(self):
        return {steam["kind"]: steam for steam in self.json("doctor")["steams"]}

    def shell(self, command):
        return subprocess.check_output(command, shell=True, cwd=self.dir, env=self.env, text=True, timeout=PATIENCE_S)


class Advice(WithSteam):
    def test_only_the_steams_that_are_there_are_named(self):
        found = self.json("doctor")
        self.assertEqual((found["steams"], found["sandbox"]), ([], None))
        self.assertNotIn("Steam", found["next_step"])
        self.install("snap")
        self.assertRegex(self.json("doctor")["next_step"], f'to ~/snap/steam/common/frametail.*Snap.*"{OPTION}"')
        self.install("flatpak")
        self.install("native")
        self.assertEqual(list(self.steams()), ["native", "flatpak", "snap"])
        shown = self.frametail("doctor").stdout
        self.assertEqual(shown.count(f"\n    {OPTION}\n"), 2)
        self.assertEqual([line for line in shown.splitlines() if len(line) > 80 and "/" not in line], [])
        self.assertIn(self.json("doctor")["next_step"], words(shown))

    def test_the_launch_option_needs_no_path_variable(self):
        self.install("native")
        for folder in ("home/my games", "it's here"):
            self.program = [shutil.copy(FRAMETAIL, self.script(f"{folder}/frametail", ""))]
            option = self.steams()["native"]["launch_option"]
            self.assertIn(option, self.json("doctor")["next_step"])
            self.assertIn(str(self.store), self.shell(option.replace("%command%", "env")))

    def test_only_a_static_program_that_can_be_run_counts_as_the_copy(self):
        copy = self.install("flatpak") / "frametail"
        for what, put in {
            "dynamic": lambda: shutil.copy("/bin/sh", copy),
            "a link": lambda: copy.symlink_to(STATIC_PROGRAM),
            "not executable": lambda: shutil.copyfile(STATIC_PROGRAM, copy),
            "cut short": lambda: self.write(copy, Path(STATIC_PROGRAM).read_bytes()[:70]).chmod(0o755),
        }.items():
            put()
            self.assertEqual(self.steams()["flatpak"]["copy_to"], f"~/{HOMES['flatpak']}/frametail", what)
            copy.unlink()
        shutil.copy(STATIC_PROGRAM, copy)
        self.assertIsNone(self.steams()["flatpak"]["copy_to"])
        self.assertNotIn("Copy", self.json("doctor")["next_step"])

    def test_only_a_static_frametail_offers_to_be_copied(self):
        self.install("snap")
        needs_libraries = b"INTERP" in subprocess.check_output(["readelf", "--segments", FRAMETAIL])
        command = self.steams()["snap"]["copy_command"]
        self.assertEqual(command is None, needs_libraries)
        self.assertIn(command or "package static", self.frametail("doctor").stdout)
        self.shell(command or "true")
        self.assertEqual(self.steams()["snap"]["copy_to"] is not None, needs_libraries)

    def test_the_printed_settings_say_where_they_do_not_work(self):
        self.assertNotIn("Flatpak", self.frametail("run", "--print-config").stdout)
        self.install("flatpak")
        self.assertRegex(self.frametail("run", "--print-config").stdout, f"(?s)None of this.*Flatpak.*Copy.*{OPTION}")

    @needs("tmux", "bwrap")
    def test_a_game_without_a_log_gets_the_option_of_its_own_steam(self):
        self.install("native")
        shutil.copy(STATIC_PROGRAM, self.install("flatpak") / "frametail")
        shutil.copy("/bin/sh", self.dir / "racer")
        game = f"SteamGameId=7 FLATPAK_ID={FLATPAK_ID} LD_PRELOAD=libvulkan.so.1 ./racer -c"
        launched = f"PRESSURE_VESSEL_FILESYSTEMS_RW=~/{HOMES['flatpak']}/{LOGS}/racer.run {game} 'while :; do :; done'"
        both = self.script("both", f"cd {self.dir}; {launched} & {game} 'until [ -e end ]; do :; done' & exec \"$@\"")
        # With processes of its own, it sees no game of another test.
        screen = Tmux.of(self, before=f"bwrap --dev-bind / / --unshare-pid --proc /proc --die-with-parent {both}")
        advice = f'In Flatpak\'s Steam, set the launch option "{OPTION}" to log racer'
        wait_for(lambda: advice in words(screen.text().replace("│", " ")), screen.text)
        self.write("end", "")
        screen.lacks("has no log")


class Folders(WithSteam):
    def test_mangohuds_own_logs_are_found_in_each_home(self):
        flatpak, snap = self.install("flatpak"), self.install("snap")
        self.write(snap / ".config/MangoHud/MangoHud.conf", "output_folder=~/mine\n")
        self.write(flatpak / ".config/MangoHud/MangoHud.conf", f"output_folder={self.dir}/home/theirs\n")
        for frames, folder in enumerate((flatpak, snap, snap / "mine", flatpak / "theirs"), 3):
            log = self.write(folder / MANGOHUD_LOG, "10\n" * frames)
            watcher = self.watch()
            watcher.until_frames(frames)
            watcher.stop()
            log.unlink()

    def launch(self, folder, day):
        return self.write(folder / f"day{day}_2025-01-0{day}_12-00-00.run/frametime_(ms)", "10.0\n" * 100 * day).parent

    def test_all_launches_are_numbered_in_one_order_and_each_folder_is_pruned_by_its_own(self):
        stores = [self.install("snap") / LOGS, self.store, self.install("flatpak") / LOGS, self.store]
        launches = [self.launch(store, day) for day, store in enumerate(stores, 1)]
        self.assertEqual(re.findall(r"@(\d) .*day(\d)", self.frametail("history").stdout), list(zip("1234", "4321")))
        self.assertEqual([frames_of(self.report(f"@{number}")) for number in (1, 2, 3, 4)], [400, 300, 200, 100])
        self.assertEqual(len(self.json("report", self.store)["logs"]), 2)
        self.frametail("run", "--keep", "0", "--", "true")
        self.assertEqual([launch.exists() for launch in launches], [True, False, True, False])

    def test_a_folder_that_is_also_the_users_own_counts_once(self):
        self.env["XDG_STATE_HOME"] = str(self.dir / "state")
        home = self.install("flatpak")
        self.launch(home / LOGS, 1)
        (self.dir / "state").symlink_to(home / ".local/state")
        self.assertIn("only 1 launch", self.refusal("report", "@2"))

    def test_a_link_in_a_sandbox_does_not_lead_a_mark_into_another_file(self):
        precious = self.write("precious", "mine")
        mailbox = self.write(self.install("snap") / LOGS / "../marks", "")
        mailbox.unlink()
        mailbox.symlink_to(precious)
        self.assertIn("not a plain file", self.refusal("mark"))
        self.assertEqual(precious.read_text(), "mine")

    def test_a_linked_folder_in_a_sandbox_is_not_followed(self):
        precious = self.write("documents/frametail/marks", "mine" * 10000)
        state = self.install("flatpak") / ".local/state"
        state.parent.mkdir(exist_ok=True)
        state.symlink_to(self.dir / "documents")
        self.assertIn("no game is being logged", self.refusal("mark"))
        self.assertEqual(precious.read_text(), "mine" * 10000)


@needs("bwrap", "Xvfb", "vkcube")
class Inside:
    """The sandbox has the libraries that a game needs, few programs, and its own processes, /tmp and home."""

    def setUp(self):
        super().setUp()
        self.home = self.install(self.kind)
        shutil.copy(FRAMETAIL, self.shell(f"printf %s {self.steams()[self.kind]['copy_to']}"))

    def sandbox(self, command, **variables):
        layout = "--unshare-pid --die-with-parent --proc /proc --dev /dev --tmpfs /tmp --ro-bind /etc /etc".split()
        for folder in ("/usr/lib", "/usr/lib64", "/usr/share", "/lib", "/lib64", "/sys", "/tmp/.X11-unix"):
            layout += ["--ro-bind-try", folder, folder]
        for program in ("sh", "sleep", "yes", "head", "mv", "vkcube"):
            layout += ["--ro-bind", shutil.which(program), f"/usr/bin/{program}"]
        layout += ["--symlink", "usr/bin", "/bin"]
        environment = {**self.env, **SIGNS[self.kind], **variables, "PATH": "/usr/bin", "TMPDIR": "/tmp"}
        if self.kind == "flatpak":
            layout += ["--bind", self.home, self.env["HOME"]]
            environment["XDG_STATE_HOME"] = f"{self.home}/.local/state"
        else:
            environment["HOME"] = str(self.home)
        layout += ["--bind", self.home, self.home, "--chdir", self.home]
        # As Steam does, the shell stays after the game has gone.
        command = f"{command}; exec sleep 600 >&-"
        return self.spawn("bwrap", *layout, "sh", "-c", command, env=environment, stdout=subprocess.PIPE, text=True)

    def output(self, command):
        self.sandbox(f"({command}) >draft 2>&1; mv draft output")
        wait_for((self.home / "output").exists)
        text = (self.home / "output").read_text()
        (self.home / "output").unlink()
        return text

    def play(self, game, **variables):
        return self.sandbox(self.steams()[self.kind]["launch_option"].replace("%command%", game), **variables)

    def play_stand_in(self):
        """It closes the descriptors that it has inherited, and with them its lock on the launch."""
        self.script(self.home / "quarry", "exec 2>&- 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&-\n" + MESA_GAME + PLAYS_ON)
        sandbox = self.play("./quarry", FRAMETAIL_NO_LAYER="1")
        logs = f"{LOGS}/*/mesa-overlay.csv"
        return sandbox, wait_for(lambda: [log for log in self.home.glob(logs) if log.stat().st_size > 999])[0]

    def test_vkcube_is_watched_marked_and_listed_from_outside(self):
        command = "Xvfb -displayfd 1 -nolisten tcp -noreset".split()
        server = self.spawn(*command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.addCleanup(server.wait)
        self.addCleanup(server.terminate)
        self.assertIn("not found", self.output(f"{shlex.quote(FRAMETAIL)} --version; frametail --version"))
        watcher = self.watch()
        self.play(f"{CUBE} 2>&-", DISPLAY=f":{int(server.stdout.readline())}", LP_NUM_THREADS="1")
        line = watcher.until(lambda line: frames_of(line) > 50)
        self.assertEqual((line["format"], line["process"], line["state"]), ("Vulkan layer", "vkcube", "live"))
        for count, name in enumerate(("one", "two", "three"), 1):
            self.assertEqual(self.frametail("mark", name).stdout, f"Marked vkcube: {name}\n")
            seen = frames_of(watcher.until(lambda line, count=count: len(line["marks"]) >= count))
            watcher.until(lambda line, seen=seen: frames_of(line) > seen + 50)
        self.assertEqual(len(watcher.stop()["marks"]), 3)
        self.assertEqual(len(self.report("@1")["marks"]), 3)
        journal = next(self.home.glob(f"{LOGS}/*/.journal")).read_text()
        self.assertEqual(re.findall(r"\b(one|two|three)\b", journal), ["one", "two", "three"])
        self.assertRegex(self.frametail("history").stdout, "@1 .*vkcube")

    def test_a_launch_that_nobody_watches_is_marked_from_outside(self):
        self.play_stand_in()
        self.assertEqual(self.frametail("mark", "boss").stdout, "Marked quarry: boss\n")
        wait_for(lambda: len(self.report("@1")["marks"]) == 1)

    def test_a_second_sandbox_prunes_a_launch_only_once_it_has_ended(self):
        sandbox, log = self.play_stand_in()
        # Only the helper makes marks here, so it is at work once one has been made.
        self.frametail("mark")
        pruning = "~/frametail run --keep 0 -- sleep 0"
        self.assertNotIn("removed", self.output(pruning))
        self.assertTrue(log.exists())
        sandbox.kill()
        wait_for(lambda: "removed the launch quarry" in self.output(pruning))
        self.assertFalse(log.exists())

    def test_doctor_knows_that_it_is_inside(self):
        self.assertRegex(self.output("~/frametail doctor --json"), f'"sandbox": "{self.kind}"')
        shown = self.output("~/frametail doctor")
        self.assertRegex(shown, f"inside its sandbox.*\n.*\n    {OPTION}\n")
        self.assertNotIn("None of this", self.output("~/frametail run --print-config"))

    def test_why_a_game_was_not_logged_is_told_outside(self):
        self.assertIn("without logging", self.output("~/frametail run --with mangohud -- sleep 0"))
        self.assertIn("not on the PATH", self.json("doctor")["unlogged_launch"]["reason"])
        self.output("~/frametail run -- sleep 0")
        self.assertIsNone(self.json("doctor")["unlogged_launch"])


class Flatpak(Inside, WithSteam):
    kind = "flatpak"


class Snap(Inside, WithSteam):
    kind = "snap"
