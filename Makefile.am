AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -I$(srcdir) $(LIBEVENT_CFLAGS) $(JANSSON_CFLAGS) \
	$(NCURSES_CFLAGS) $(CMOCKA_CFLAGS)
AM_CFLAGS = -std=c11 $(WARNING_CFLAGS) $(HARDENING_CFLAGS) $(LTO_CFLAGS)
AM_LDFLAGS = $(HARDENING_LDFLAGS) $(TEST_LDFLAGS)
ARFLAGS = cr
program_libraries = libframetail.a $(LIBEVENT_LIBS) $(JANSSON_LIBS) $(NCURSES_LIBS)

bin_PROGRAMS = frametail
frametail_SOURCES = src/main.c \
	src/cmd/calc.c src/cmd/choices.c src/cmd/choices.h src/cmd/command.c src/cmd/command.h \
	src/cmd/compare.c src/cmd/demo.c src/cmd/estimate.c src/cmd/export.c src/cmd/export.h \
	src/cmd/launch.c src/cmd/launch.h src/cmd/logs.c src/cmd/logs.h src/cmd/loop.c \
	src/cmd/loop.h src/cmd/options.c src/cmd/options.h src/cmd/outcome.c src/cmd/outcome.h \
	src/cmd/player.c src/cmd/player.h src/cmd/replay.c src/cmd/report.c src/cmd/run.c \
	src/cmd/send.c src/cmd/session.c src/cmd/session.h src/cmd/settings.c src/cmd/settings.h \
	src/cmd/values.c src/cmd/values.h src/cmd/watch.c
frametail_LDADD = $(program_libraries)
frametail_LDFLAGS = $(HARDENING_LDFLAGS)

# All but the commands, for the program and its tests to share.
noinst_LIBRARIES = libframetail.a
libframetail_a_SOURCES = \
	src/core/base.c src/core/base.h src/core/bottleneck.c src/core/bottleneck.h \
	src/core/calc.c src/core/calc.h src/core/caveats.c src/core/caveats.h \
	src/core/comparison.c src/core/comparison.h src/core/contrast.c src/core/contrast.h \
	src/core/csv.c src/core/csv.h src/core/estimate.c src/core/estimate.h src/core/factors.c \
	src/core/factors.h src/core/frame.c src/core/frame.h src/core/gate.c src/core/gate.h \
	src/core/histogram.c src/core/histogram.h src/core/hitch.c src/core/hitch.h \
	src/core/logname.c src/core/logname.h src/core/monitor.c src/core/monitor.h \
	src/core/notes.c src/core/notes.h src/core/random.c src/core/random.h src/core/remarks.c \
	src/core/remarks.h src/core/roster.c src/core/roster.h src/core/sensors.c \
	src/core/sensors.h src/core/series.c src/core/series.h src/core/sink.c src/core/sink.h \
	src/core/smoothness.c src/core/smoothness.h src/core/snapshot.c src/core/snapshot.h \
	src/core/stream.c src/core/stream.h src/core/student.c src/core/student.h src/core/text.c \
	src/core/text.h src/core/timeline.c src/core/timeline.h src/core/verdict.c \
	src/core/verdict.h src/core/window.c src/core/window.h \
	src/os/clock.c src/os/clock.h src/os/system.c src/os/system.h \
	sources/formats/capframex.c sources/formats/capframex.h sources/formats/codec.c \
	sources/formats/codec.h sources/formats/decoder.c sources/formats/decoder.h \
	sources/formats/encoding.c sources/formats/encoding.h sources/formats/format.c \
	sources/formats/format.h sources/formats/fraps.c sources/formats/header.c \
	sources/formats/header.h sources/formats/identity.c sources/formats/identity.h \
	sources/formats/lines.c sources/formats/lines.h sources/formats/mangohud.c \
	sources/formats/mesa.c sources/formats/numbers.c sources/formats/numbers.h \
	sources/formats/plain.c sources/formats/preamble.c sources/formats/preamble.h \
	sources/formats/presentmon.c sources/formats/recording.c sources/formats/refusals.c \
	sources/formats/refusals.h sources/formats/row.c sources/formats/row.h \
	sources/address.c sources/address.h sources/automatic.c sources/demo.c sources/file.c \
	sources/folder.c sources/folder.h sources/loader.c sources/loader.h sources/pacer.c \
	sources/pacer.h sources/pipe.c sources/senders.c sources/senders.h sources/sequencer.c \
	sources/sequencer.h sources/shelf.c sources/shelf.h sources/simulation.c \
	sources/simulation.h sources/source.c sources/source.h sources/tail.c sources/tail.h \
	sources/tape.c sources/tape.h sources/udp.c \
	src/output/chart.c src/output/chart.h src/output/json.c src/output/json.h \
	src/output/page.c src/output/page.h src/output/phrase.c src/output/phrase.h \
	src/output/plot.c src/output/plot.h src/output/prometheus.c src/output/prometheus.h \
	src/output/reference.c src/output/reference.h src/output/report.c src/output/report.h \
	src/output/sheet.c src/output/sheet.h src/output/sketch.c src/output/sketch.h \
	src/output/stylesheet.c src/output/stylesheet.h src/output/versus.c src/output/versus.h \
	src/output/word.c src/output/word.h src/output/working.c src/output/working.h \
	src/rig/exporter.c src/rig/exporter.h src/rig/game.c src/rig/game.h src/rig/gpuload.c \
	src/rig/gpuload.h src/rig/logger.c src/rig/logger.h src/rig/recorder.c src/rig/recorder.h \
	src/rig/relay.c src/rig/relay.h src/rig/store.c src/rig/store.h \
	tui/canvas.c tui/canvas.h tui/dashboard.c tui/dashboard.h tui/digits.c tui/digits.h \
	tui/keys.c tui/keys.h tui/layout.c tui/layout.h tui/link.c tui/link.h tui/scene.c \
	tui/scene.h tui/terminal.c tui/terminal.h tui/view.c tui/view.h \
	tui/panes/brief.c tui/panes/details.c tui/panes/distribution.c tui/panes/glance.c \
	tui/panes/graph.c tui/panes/hitches.c tui/panes/limit.c tui/panes/lows.c \
	tui/panes/messages.c tui/panes/overlays.c tui/panes/panes.c tui/panes/panes.h \
	tui/panes/rate.c tui/panes/readout.c tui/panes/status.c tui/panes/timeline.c \
	tui/panes/trends.c

dist_man_MANS = \
	man/frametail-formats.5 man/frametail-metrics.7 man/frametail.1

if CAN_RUN_PROGRAM
bashcompletiondir = $(datadir)/bash-completion/completions
zshcompletiondir = $(datadir)/zsh/site-functions
fishcompletiondir = $(datadir)/fish/vendor_completions.d
bashcompletion_DATA = completions/frametail
zshcompletion_DATA = completions/_frametail
fishcompletion_DATA = completions/frametail.fish
endif

completions = completions/frametail completions/_frametail completions/frametail.fish
$(completions): frametail$(EXEEXT) $(srcdir)/src/cmd/completions.sh
	$(AM_V_GEN)$(MKDIR_P) completions && \
	$(SHELL) $(srcdir)/src/cmd/completions.sh ./frametail$(EXEEXT) $(@F) >$@.new && mv $@.new $@

unit_tests = \
	tests/unit/test_bottleneck tests/unit/test_cells tests/unit/test_contrast \
	tests/unit/test_figures tests/unit/test_properties tests/unit/test_screen \
	tests/unit/test_streams tests/unit/test_student
e2e_tests = \
	tests/e2e/test_calculators.py tests/e2e/test_dashboard.py tests/e2e/test_formats.py \
	tests/e2e/test_gates.py tests/e2e/test_install.py tests/e2e/test_link.py \
	tests/e2e/test_manual.py tests/e2e/test_metrics.py tests/e2e/test_relay.py \
	tests/e2e/test_reports.py tests/e2e/test_run.py tests/e2e/test_sources.py

if TESTS_ENABLED
check_PROGRAMS = $(unit_tests)
check_LIBRARIES = tests/unit/libsupport.a
tests_unit_libsupport_a_SOURCES = tests/unit/support.c tests/unit/support.h
TESTS = $(e2e_tests) $(unit_tests)
else
check-local:
	@echo 'The tests need cmocka: install libcmocka-dev and configure again.' >&2; exit 1
endif
LDADD = tests/unit/libsupport.a $(program_libraries) $(CMOCKA_LIBS)

TEST_EXTENSIONS = .py
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(srcdir)/.aux/tap-driver.sh
PY_LOG_DRIVER = $(LOG_DRIVER)
PY_LOG_COMPILER = python3 -B $(srcdir)/tests/e2e/tap.py
AM_TESTS_ENVIRONMENT = export CMOCKA_MESSAGE_OUTPUT=TAP \
	FRAMETAIL='$(abs_builddir)/frametail$(EXEEXT)' FIXTURES='$(abs_srcdir)/tests/fixtures';

# These need clang: configure with CC=clang CFLAGS='-g -O1 -fsanitize=fuzzer-no-link,address,undefined'.
fuzzers = tests/fuzz/fuzz_decoder tests/fuzz/fuzz_datagrams
EXTRA_PROGRAMS = $(fuzzers) tests/bench/rows
tests_fuzz_fuzz_decoder_SOURCES = tests/fuzz/fuzz_decoder.c tests/fuzz/outputs.c tests/fuzz/outputs.h
tests_fuzz_fuzz_decoder_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_fuzz_decoder_LDADD = $(program_libraries)
tests_fuzz_fuzz_datagrams_SOURCES = tests/fuzz/fuzz_datagrams.c tests/fuzz/outputs.c tests/fuzz/outputs.h
tests_fuzz_fuzz_datagrams_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_fuzz_datagrams_LDADD = $(program_libraries)
tests_bench_rows_LDADD = $(program_libraries)

.PHONY: fuzzers bench
fuzzers: $(fuzzers)
bench: frametail$(EXEEXT) tests/bench/rows$(EXEEXT)
	python3 -B $(srcdir)/tests/bench/bench.py ./frametail$(EXEEXT) tests/bench/rows$(EXEEXT) $(BENCH)

CLEANFILES = $(completions) $(EXTRA_PROGRAMS)
EXTRA_DIST = .gitignore README.md LICENSE bootstrap src/cmd/completions.sh man/demo.png tests/fixtures \
	$(e2e_tests) \
	tests/e2e/harness.py tests/e2e/screens.py tests/e2e/tap.py \
	tests/bench/README.md tests/bench/bench.py tests/bench/live.py
