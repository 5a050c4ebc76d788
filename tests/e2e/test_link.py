"""Terminals that stall, lag, hang up or are suspended, and a real SSH connection."""

import getpass
import os
import shlex
import shutil
import signal
import socket
import subprocess
import termios

from harness import (
    FRAMETAIL,
    HEADER,
    PATIENCE_S,
    Case,
    frames_of,
    free_port,
    is_running,
    jittery,
    needs,
    rows,
    wait_for,
)
from screens import Pty, Tmux

QUESTION, ANSWER = b"\x1b[5n", b"\x1b[0n"
LEAVES_SCREEN = b"\x1b[?1049l"


class Stalls(Case):
    def stream(self, port):
        """Send 1,000 datagrams a second, a frame in each. The list grows by one for each."""
        sender, sent, frames = self.udp_socket(), [], jittery(997, 1)

        def burst():
            for _ in range(10):
                sent.append(sender.sendto(b"%.3f\n" % frames[len(sent) % len(frames)], ("127.0.0.1", port)))

        return sent, self.keep_doing(burst, 0.0095)

    def recorded(self):
        """The frames in the recording, which is made when the first one comes."""
        path = self.dir / "rec.csv"
        lines = path.read_bytes().split(b"\n")[2:-1] if path.exists() else []
        return sum(not line.startswith(b"#") for line in lines)

    def test_five_seconds_of_stall_lose_no_frame(self):
        port = free_port()
        terminal = Pty(self, f"udp://:{port}", "--record", "rec.csv", "--window", "1", size=(300, 100))
        terminal.until(b"Waiting")
        sent, stop = self.stream(port)
        wait_for(terminal.is_stalled)
        at_stall = self.recorded()
        wait_for(lambda: self.recorded() > at_stall + 5000)
        self.assertTrue(terminal.is_stalled())
        stop.set()
        terminal.until(b"arriving")
        os.write(terminal.master, b"q")
        self.assertEqual(terminal.end(), 0)
        self.assertIn(f"{len(sent):,} frames".encode(), terminal.output)
        self.assertEqual(self.recorded(), len(sent))

    def test_the_screen_is_right_after_a_stall(self):
        port = free_port()
        screen = Tmux.of(self, f"udp://:{port}", "--record", "rec.csv", size=(200, 55))
        screen.shows("Waiting")
        server = int(screen.ask("pid"))
        self.addCleanup(os.kill, server, signal.SIGCONT)
        os.kill(server, signal.SIGSTOP)
        sent, stop = self.stream(port)
        wait_for(lambda: self.recorded() > 2000)
        stop.set()
        os.kill(server, signal.SIGCONT)
        screen.shows("no data arriving")
        screen.shows(rf"frames +{len(sent):,} +{len(sent):,}")

    def test_a_stalled_terminal_does_not_hold_up_the_end(self):
        terminal = Pty(self, "demo", "--window", "1", "--record", "rec.csv", size=(300, 100))
        wait_for(terminal.is_stalled)
        terminal.process.terminate()
        self.assertEqual(terminal.process.wait(PATIENCE_S), 0)
        self.assertEqual(termios.tcgetattr(terminal.slave), terminal.modes)
        self.assertIn(LEAVES_SCREEN, terminal.read())

    def test_pictures_do_not_queue_behind_a_slow_link(self):
        terminal = Pty(self, "demo", "--record", "rec.csv")
        terminal.until(QUESTION)
        answered = terminal.output.count(QUESTION)
        os.write(terminal.master, ANSWER * answered)
        for _ in range(3):
            start = self.recorded()
            wait_for(lambda: self.recorded() > start + 100)
            waiting = terminal.read().count(QUESTION) - answered
            self.assertIn(waiting, (1, 2))
            os.write(terminal.master, ANSWER * waiting)
            answered += waiting


class Endings(Case):
    def test_signals_leave_the_terminal_as_it_was(self):
        for number, status in (
            (signal.SIGTERM, 0),
            (signal.SIGINT, 0),
            (signal.SIGHUP, 0),
            (signal.SIGUSR1, -signal.SIGUSR1),
        ):
            terminal = Pty(self, "demo")
            terminal.until(b"quit")
            self.assertNotEqual(termios.tcgetattr(terminal.slave), terminal.modes)
            terminal.process.send_signal(number)
            self.assertEqual(terminal.end(), status)
            self.assertEqual(termios.tcgetattr(terminal.slave), terminal.modes)
            self.assertIn(LEAVES_SCREEN, terminal.output)

    def test_a_hang_up_ends_it_even_with_sighup_ignored(self):
        terminal = Pty(self, "never.csv", launcher=("sh", "-c", 'trap "" HUP; exec "$@"', "sh"))
        terminal.until(b"waiting")
        terminal.hang_up()
        self.assertEqual(terminal.process.wait(PATIENCE_S), 0)

    def test_a_dumb_terminal_gets_lines(self):
        terminal = Pty(self, "demo", "--interval", "50ms", term="dumb")
        terminal.until(b"live  Simulated.exe")
        self.assertNotIn(b"\x1b", terminal.output)

    def test_the_users_palette_is_never_reset(self):
        terminal = Pty(self, "demo")
        terminal.until(b"quit")
        terminal.process.send_signal(signal.SIGTSTP)
        terminal.until(LEAVES_SCREEN)
        wait_for(lambda: terminal.process.send_signal(signal.SIGCONT) or terminal.read().count(b"quit") > 1)
        terminal.process.terminate()
        terminal.end()
        self.assertNotIn(b"\x1b]104", terminal.output)

    def test_an_error_shows_on_the_normal_screen(self):
        Tmux.of(self, self.write("a.csv", "Dear diary,\nhello\n").name).shows(
            r"(?s)\Aframetail: a.csv: unrecognised.*exit 3"
        )

    def test_ctrl_z_and_fg(self):
        screen = Tmux(self, "PS1='ready$ ' bash --norc -i")
        screen.shows("ready")
        screen.press(f"{shlex.quote(FRAMETAIL)} demo", "Enter").shows("Frame time")
        screen.press("C-z").shows(r"(?s)Stopped.*ready\$\s*\Z")
        self.assertEqual((screen.ask("alternate_on"), screen.ask("cursor_flag")), ("0", "1"))
        screen.press("fg", "Enter").shows("(?s)Lows.*Frame time.*q quit")
        screen.press("Up").shows("Frame time, ms .* last 10 s")
        screen.press("C-c").shows(r"(?s)FPS average.*ready\$\s*\Z")
        screen.press("clear; stty -a | grep -o ' icanon .* echo '", "Enter").shows("(?m)^ icanon iexten echo")


@needs("sshd", "ssh", "ssh-keygen")
class OverSsh(Case):
    def setUp(self):
        super().setUp()
        for name in ("host", "user"):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", self.dir / name], check=True)
        port = free_port(socket.SOCK_STREAM)
        self.write("known", f"[127.0.0.1]:{port} {(self.dir / 'host.pub').read_text()}")
        settings = self.write(
            "sshd_config",
            f"ListenAddress 127.0.0.1:{port}\nHostKey {self.dir}/host\nPidFile none\nStrictModes no\n"
            f"AuthorizedKeysFile {self.dir}/user.pub\nPasswordAuthentication no\nKbdInteractiveAuthentication no\n",
        )
        if os.geteuid() == 0:
            os.makedirs("/run/sshd", exist_ok=True)
        log = self.write("sshd.log", "")
        self.spawn(shutil.which("sshd", path=os.environ["PATH"] + ":/usr/sbin"), "-D", "-f", settings, "-E", log)
        wait_for(lambda: "Server listening" in log.read_text(), log.read_text)
        self.ssh = [
            "ssh",
            "-F",
            "none",
            "-p",
            str(port),
            "-i",
            f"{self.dir}/user",
            "-o",
            f"UserKnownHostsFile={self.dir}/known",
            "-o",
            "BatchMode=yes",
            "-o",
            "IdentitiesOnly=yes",
            f"{getpass.getuser()}@127.0.0.1",
        ]

    def test_the_dashboard_works_and_a_cut_connection_ends_it(self):
        remote = f"cd {self.dir}; echo $$ >pid; exec {shlex.quote(FRAMETAIL)} demo --record rec.csv"
        screen = Tmux(
            self, shlex.join(["sh", "-c", 'echo $$ >client; exec "$@"', "sh", *self.ssh, "-t", remote]) + "; exec cat"
        )
        screen.shows("(?s)Simulated.exe.*live.*Frame time")
        screen.press("l").shows(r"Lows \(average\)")
        pid = int((self.dir / "pid").read_text())
        self.addCleanup(lambda: is_running(pid) and os.kill(pid, signal.SIGKILL))
        os.kill(int((self.dir / "client").read_text()), signal.SIGKILL)
        wait_for(lambda: not is_running(pid))
        log = self.report("rec.csv")
        self.assertEqual(log["skipped_rows"], 0)
        self.assertGreater(frames_of(log), 3000)

    def test_frames_come_through_ssh_to_a_local_dashboard(self):
        self.write("logs/a.csv", HEADER + rows([8] * 500))
        remote = shlex.join([*self.ssh, "-n", shlex.join([FRAMETAIL, "send", str(self.dir / "logs"), "-"])])
        screen = Tmux.of(self, before=f"{remote} |")
        screen.shows(r"(?s)Game.exe · PresentMon.*average +125.0")
