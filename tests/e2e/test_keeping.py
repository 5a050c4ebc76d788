"""Which launches stay and in what order, and that they hold no arguments."""

import os
import shutil
import time
from datetime import datetime

from harness import FIXTURES, Case, needs
from screens import Tmux
from test_run import MESA_GAME

MANGOHUD_LOG = "fps,frametime,gpu_load\n" + "100,10,97\n" * 100
STORED = FIXTURES / "stored-1.1.0"


class Launches(Case):
    def play(self, name, *options, frames=9, arguments=(), watched=True):
        game = self.script(name, f"{MESA_GAME}frames {frames}")
        watching = ["--json"] if watched else []
        return self.frametail("run", "--with", "mesa", "--no-probe", *watching, *options, "--", game, *arguments)

    def old(self, name, date="2025-01-01_12-00-00", size=1000, **notes):
        """A launch as release 1.1.0 left it."""
        folder = self.write(self.store / f"{name}_{date}.run/{name}_{date}.csv", MANGOHUD_LOG.ljust(size, "\n")).parent
        lines = "".join(f"0,0,#note,{key},{text},*\n" for key, text in notes.items())
        self.write(folder / ".journal", "#frametail-journal,1\n" + lines)
        return folder

    def listed(self):
        return [os.path.basename(run["path"]).rsplit("_", 2)[0] for run in self.json("history")["runs"]]


class Order(Launches):
    def test_a_time_zone_that_goes_back_changes_nothing(self):
        for name, zone in (("east", "XXX-12"), ("west", "XXX+11")):
            self.env["TZ"] = zone
            self.play(name)
        self.assertEqual((self.report("@1")["process"], self.listed()), ("west", ["west", "east"]))
        for run in self.json("history")["runs"]:
            self.assertAlmostEqual(datetime.fromisoformat(run["started"]).timestamp(), time.time(), delta=600)

    def test_a_launch_comes_after_one_that_is_dated_later(self):
        self.old("future", "2099-01-01_12-00-00")
        self.play("first")
        self.play("second")
        self.assertEqual(self.listed(), ["second", "first", "future"])
        self.play("third", "--keep", "0")
        self.assertEqual(self.listed(), ["third"])

    def test_old_launches_go_by_the_date_in_their_journals(self):
        self.old("summer", "2025-10-26_02-50-00", Date="2025-10-26T02:50:00+0200")
        self.old("winter", "2025-10-26_02-10-00", Date="2025-10-26T02:10:00+0100")
        self.old("abroad", "2025-10-25_21-45-00", Date="2025-10-25T21:45:00-0330")
        self.assertEqual(self.listed(), ["abroad", "winter", "summer"])
        self.assertEqual(self.json("history")["runs"][0]["started"], "2025-10-26T01:15:00+00:00")


class Pruning(Launches):
    def test_a_launch_that_is_too_large_costs_the_others_nothing(self):
        self.old("small")
        self.assertNotIn("removed", self.play("large", "--keep", "10K", frames=2000).stderr)
        self.assertEqual(self.listed(), ["large", "small"])
        said = self.play("next", "--keep", "10K", watched=False).stderr
        self.assertRegex(said, r"removed the launch large_\S+ \(39\.\d KiB\)")
        self.assertEqual(self.listed(), ["next", "small"])

    def test_a_size_needs_a_unit(self):
        self.old("small")
        self.assertIn("needs a unit", self.refusal("run", "--keep", "5", "--", "true", status=2))
        self.write("home/.config/frametail/config", "keep = 5\n")
        self.assertIn("needs a unit", self.play("next").stderr)
        self.assertEqual(self.listed(), ["next", "small"])

    def test_a_log_that_was_copied_in_stays_for_good(self):
        self.play("new")
        new = next(self.store.iterdir())
        old = self.old("old", Date="2025-01-01T12:00:00+0000")
        self.write(old / ".kept-1", "frames")
        for path in old.iterdir():
            os.utime(path, (datetime.fromisoformat("2025-01-01T12:01:30+00:00").timestamp(),) * 2)
        mine = [
            self.write(path, MANGOHUD_LOG)
            for path in (
                new / "mine_2024-05-05_10-00-00.csv",
                old / "mine_2024-05-05_10-00-00.csv",
                old / "mine_2025-01-01_15-00-00.csv",
            )
        ]
        for name in ("next", "last"):
            self.play(name, "--keep", "0")
        self.assertEqual(self.listed(), ["last"])
        self.assertEqual({*new.iterdir(), *old.iterdir()} - {new / ".launch", old / ".launch"}, set(mine))

    def test_a_renamed_launch_stays(self):
        self.play("game")
        for folder in (next(self.store.iterdir()), self.old("vkcube", Command="/bin/vkcube --c 9")):
            folder.rename(folder.with_name("best_" + folder.name))
        self.old("Quarry.exe", Command="proton run '/my games/Quarry.exe'")
        self.play("next", "--keep", "0")
        self.assertEqual(self.listed(), ["next", "best_game", "best_vkcube"])

    def test_a_log_folder_that_is_a_link_is_pruned(self):
        self.store.parent.mkdir(parents=True)
        self.store.symlink_to(self.write("disk/note", "").parent)
        self.old("small")
        self.play("next", "--keep", "0")
        self.assertEqual(self.listed(), ["next"])

    @needs("tmux")
    def test_a_protected_launch_is_not_pruned_counted_or_deleted(self):
        self.old("large", "2025-01-02_12-00-00", size=10100)
        self.old("small")
        screen = Tmux.of(self, "history")
        screen.shows("2 launches")
        screen.press("p").shows(r"(?s)\*@1.*protected · 1 of 2.*p unprotect")
        screen.press("d").shows("This launch is protected")
        self.play("next", "--keep", "10K")
        self.assertEqual([run["protected"] for run in self.json("history")["runs"]], [False, True, False])
        self.assertRegex(self.frametail("history").stdout, r"(?s)protected\n.*large [^\n]* yes\n")
        screen.press("Escape").lacks("This launch is protected")
        screen.press("p").shows("p protect")
        self.play("last", "--keep", "10K")
        self.assertEqual(self.listed(), ["last", "next", "small"])


class Secrets(Launches):
    def test_no_file_and_no_output_has_the_arguments(self):
        self.env["FRAMETAIL_DEBUG"] = str(self.dir / "debug")
        done = self.play("my game", "--record", "a.csv", arguments=["-pw=hunter2", "--", "hunter2", "hunter2.exe"])
        texts = [done.stdout, done.stderr, self.frametail("send", "--speed", "1000", "@1", "-").stdout]
        self.refusal("bench", "--runs", "x", "game hunter2", status=2)
        for path in self.dir.rglob("*"):
            texts += [str(path), path.read_text(errors="replace") if path.is_file() else ""]
        self.assertEqual([text for text in texts if "hunter2" in text], [])
        self.assertEqual([self.report(log)["notes"]["Command"] for log in ("@1", "a.csv")], ["'my game'"] * 2)
        self.assertEqual((self.store.parent / "secret").stat().st_mode & 0o777, 0o600)

    def test_the_digest_tells_commands_apart_and_depends_on_the_secret(self):
        def digest(*arguments):
            self.play("game", arguments=arguments, watched=False)
            return self.report("@1")["notes"]["Arguments"]

        first = digest("a", "b")
        self.assertEqual([digest("a b") == first, digest("a", "b") == first], [False, True])
        self.assertNotIn("Arguments", str(self.json("compare", "@2", "--vs", "@1")["warnings"]))
        said = self.frametail("run", "--with", "mesa", "--min", "avg_fps=1", "--", "./game", "c").stdout
        self.assertIn("another command", " ".join(said.split()))
        (self.store.parent / "secret").unlink()
        self.assertNotEqual(digest("a", "b"), first)

    def test_what_release_1_1_0_stored_is_shown_and_sent_without_them(self):
        launch = next(STORED.glob("*.run"))
        shutil.copytree(launch, self.store / launch.name)
        for log in ("@1", STORED / "recording.csv", STORED / "bench/1-w_900/run-1.csv"):
            sent = self.frametail("send", "--speed", "1000", log, "-").stdout
            self.assertNotIn("--width", sent + self.frametail("report", log).stdout + str(self.report(log)))
            self.assertNotIn(",other,python3,", sent)
        sent = self.frametail("send", "--speed", "1000", "@1", "-").stdout
        self.assertRegex(sent, "(?s),other,another program,98,.*,starved,python3,")
