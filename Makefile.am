AM_CPPFLAGS = -D_GNU_SOURCE $(SYSTEM_CPPFLAGS) -I$(srcdir)/src -I$(srcdir) $(LIBEVENT_CFLAGS) $(JANSSON_CFLAGS) \
	$(ZLIB_CFLAGS) $(NCURSES_CFLAGS) $(CMOCKA_CFLAGS)
AM_CFLAGS = -std=c11 $(WARNING_CFLAGS) $(HARDENING_CFLAGS) $(LTO_CFLAGS)
AM_LDFLAGS = $(HARDENING_LDFLAGS) $(TEST_LDFLAGS)
ARFLAGS = cr
program_libraries = libframetail.a $(LIBEVENT_LIBS) $(JANSSON_LIBS) $(ZLIB_LIBS) $(NCURSES_LIBS)

bin_PROGRAMS = frametail
frametail_SOURCES = src/main.c
frametail_LDADD = $(program_libraries)
frametail_LDFLAGS = $(HARDENING_LDFLAGS)

# All but main(), for the program and its tests to share.
noinst_LIBRARIES = libframetail.a
libframetail_a_SOURCES = \
	sources/demo.c sources/demo.h sources/dates.c sources/dates.h sources/folder.c \
	sources/journal.c sources/journal.h \
	sources/journal_keeper.c sources/journal_keeper.h sources/launch_choices.c \
	sources/launch_choices.h sources/launch_folder.c sources/launch_folder.h \
	sources/launch_logs.c sources/launch_logs.h sources/launch_record.c \
	sources/launch_record.h sources/listed_logs.c sources/listed_logs.h sources/loader.c \
	sources/loader.h sources/local_names.c sources/local_names.h sources/log_copy.c \
	sources/log_copy.h sources/log_index.c sources/log_index.h sources/mark_mailbox.c \
	sources/mark_mailbox.h sources/pipe.c sources/source.c sources/source.h sources/tail.c \
	sources/tail.h sources/twin.c sources/twin.h sources/unpacker.c sources/unpacker.h \
	sources/usual_folders.c \
	sources/usual_folders.h sources/decode/animation.c sources/decode/animation.h \
	sources/decode/clock_check.c sources/decode/clock_check.h sources/decode/column_choice.c \
	sources/decode/column_choice.h sources/decode/decoder.c sources/decode/decoder.h \
	sources/decode/header_search.c sources/decode/header_search.h sources/decode/refusal.c \
	sources/decode/refusal.h \
	sources/decode/encoding.c sources/decode/encoding.h sources/decode/gzip.c \
	sources/decode/gzip.h sources/decode/header.c \
	sources/decode/header.h sources/decode/lines.c sources/decode/lines.h \
	sources/decode/numbers.c sources/decode/numbers.h sources/decode/presents.c \
	sources/decode/presents.h sources/decode/present_timing.c sources/decode/present_timing.h \
	sources/decode/reader.c \
	sources/decode/reader.h sources/decode/row.c sources/decode/row.h \
	sources/decode/sample_check.c sources/decode/sample_check.h sources/decode/scenes.c \
	sources/decode/scenes.h sources/decode/separator_check.c sources/decode/separator_check.h \
	sources/formats/capframex.c sources/formats/adrenalin.c sources/formats/formats.c \
	sources/formats/formats.h \
	sources/formats/fraps.c sources/formats/layer.c sources/formats/mangohud.c \
	sources/formats/mesa.c sources/formats/plain.c sources/formats/presentmon.c \
	sources/formats/recording.h sources/formats/recording_read.c \
	sources/formats/recording_write.c sources/formats/unreal.c \
	sources/net/address.c sources/net/address.h sources/net/reorder.c sources/net/reorder.h \
	sources/net/sender_notes.h sources/net/senders.c sources/net/senders.h sources/net/udp.c \
	sources/probe/drm.c sources/probe/drm.h sources/probe/game_search.c \
	sources/probe/game_search.h sources/probe/machine.c sources/probe/machine.h \
	sources/probe/nvml.c sources/probe/nvml.h sources/probe/probe.c sources/probe/probe.h \
	sources/probe/list_sampler.c sources/probe/list_sampler.h sources/probe/sampler.h \
	sources/probe/threads.c \
	sources/probe/threads.h sources/probe/writer.c sources/probe/writer.h \
	sources/replay/buffer.c sources/replay/buffer.h sources/replay/checkpoints.c \
	sources/replay/checkpoints.h sources/replay/excerpt.c sources/replay/excerpt.h \
	sources/replay/pacer.c sources/replay/pacer.h sources/replay/player.c \
	sources/replay/player.h sources/replay/recent.c sources/replay/recent.h \
	sources/replay/store.c sources/replay/store.h \
	src/base/base.c src/base/base.h src/base/lists.c src/base/lists.h src/base/text.c \
	src/base/text.h src/base/text_index.c src/base/text_index.h \
	src/batch/bench_folder.c src/batch/bench_folder.h src/batch/bench_names.c \
	src/batch/bench_names.h src/batch/bench_plan.c src/batch/bench_plan.h \
	src/batch/bench_runs.c src/batch/bench_runs.h src/batch/build_filter.c \
	src/batch/build_filter.h src/batch/build_finding.c src/batch/build_finding.h \
	src/batch/build_order.c src/batch/build_order.h \
	src/batch/exports.c src/batch/exports.h src/batch/handover.c src/batch/handover.h \
	src/batch/log_reading.c src/batch/log_reading.h src/batch/logs.c src/batch/logs.h \
	src/batch/name_filter.c src/batch/name_filter.h src/batch/review_filter.c \
	src/batch/review_filter.h \
	src/batch/review_grouping.c src/batch/review_grouping.h src/batch/reviewing.c \
	src/batch/reviewing.h src/batch/trend_reading.c src/batch/trend_reading.h \
	src/calc/calc.c src/calc/calc.h src/calc/estimate.c src/calc/estimate.h \
	src/cli/command.c src/cli/command.h src/cli/common_options.c src/cli/common_options.h \
	src/cli/config.c src/cli/config.h src/cli/config_saving.c src/cli/config_saving.h \
	src/cli/option.h src/cli/option_checks.c src/cli/option_parser.c src/cli/option_parser.h \
	src/cli/option_values.c \
	src/cli/option_values.h src/cli/options_view.c src/cli/review_options.c \
	src/cmd/bench.c src/cmd/calc.c src/cmd/commands.c src/cmd/commands.h src/cmd/compare.c \
	src/cmd/demo.c src/cmd/doctor.c src/cmd/estimate.c src/cmd/export.c src/cmd/history.c \
	src/cmd/mark.c src/cmd/replay.c src/cmd/report.c src/cmd/run.c src/cmd/send.c \
	src/cmd/trend.c \
	src/cmd/watch.c \
	src/compare/comparison.c src/compare/comparison.h src/compare/build_games.c \
	src/compare/build_games.h src/compare/builds.c \
	src/compare/builds.h src/compare/layout_pattern.c \
	src/compare/layout_pattern.h src/compare/levels.c src/compare/levels.h \
	src/compare/likeness.c src/compare/likeness.h \
	src/compare/review.c src/compare/review.h src/compare/review_parts.c \
	src/compare/review_parts.h src/compare/review_programs.c src/compare/review_programs.h \
	src/compare/review_limits.c src/compare/review_limits.h src/compare/review_judging.c \
	src/compare/review_judging.h src/compare/review_order.c \
	src/compare/review_order.h src/compare/run_figures.c src/compare/run_figures.h \
	src/compare/run_record.c src/compare/run_record.h src/compare/run_sketch.c \
	src/compare/run_sketch.h src/compare/same_runs.c src/compare/same_runs.h \
	src/compare/terms.h src/core/loaded_run.c src/core/loaded_run.h \
	src/compare/review_sorting.c src/compare/review_sorting.h src/compare/runs.c \
	src/compare/runs.h src/compare/statistics.c \
	src/compare/statistics.h src/compare/trend.c src/compare/trend.h src/compare/trend_gate.c \
	src/compare/trend_gate.h src/compare/trend_notes.c src/compare/trend_notes.h \
	src/compare/warnings.c src/core/bad_pacing.c \
	src/core/bad_pacing.h \
	src/core/bell.c src/core/bell.h src/core/cadence.c src/core/cadence.h \
	src/core/clock_link.h src/core/figures.c src/core/figures.h src/core/frame.c \
	src/core/frame.h src/core/histogram.c src/core/histogram.h src/core/history.c \
	src/core/history.h src/core/hitch.c src/core/hitch.h src/core/hitch_finder.c \
	src/core/hitch_finder.h src/core/input_status.h src/core/median.c src/core/median.h \
	src/core/metadata.c src/core/metadata.h \
	src/core/metric.c src/core/metric.h src/core/monitor.c src/core/monitor.h \
	src/core/monitor_events.c \
	src/core/options.h src/core/reading_timeline.c src/core/reading_timeline.h \
	src/core/readings.c src/core/readings.h src/core/sensors.c src/core/sensors.h \
	src/core/series.c src/core/series.h src/core/sink.c src/core/sink.h src/core/snapshot.c \
	src/core/snapshot.h src/core/snapshot_context.c src/core/timeline.c src/core/timeline.h \
	src/core/unit_doubt.c \
	src/core/unit_doubt.h src/core/value.c src/core/value.h src/core/window.c \
	src/core/window.h \
	src/core/cause/cause.c src/core/cause/cause.h src/core/cause/cause_finder.c \
	src/core/cause/cause_finder.h src/core/cause/cause_rule.c src/core/cause/cause_rule.h \
	src/core/cause/findings.c src/core/cause/findings.h \
	src/core/cause/load.c src/core/cause/load.h src/core/cause/presenter.c \
	src/core/cause/presenter.h src/core/cause/probe_sample.c src/core/cause/probe_sample.h \
	src/core/cause/work_rule.c src/core/cause/work_rule.h \
	src/core/gate/completeness.c src/core/gate/completeness.h src/core/gate/gate.c \
	src/core/gate/gate.h \
	src/core/limit/bottleneck.c src/core/limit/bottleneck.h src/core/limit/stretch.c \
	src/core/limit/stretch.h src/core/limit/verdict.c src/core/limit/verdict.h \
	src/core/mark/effect.c src/core/mark/effect.h src/core/mark/trail.c src/core/mark/trail.h \
	src/core/run/command_note.c src/core/run/command_note.h src/core/run/focus.c \
	src/core/run/focus.h src/core/run/game.c src/core/run/game.h src/core/run/log_name.c \
	src/core/run/log_name.h src/core/run/marks.c src/core/run/marks.h src/core/run/modes.c \
	src/core/run/modes.h \
	src/core/run/picture.c src/core/run/picture.h src/core/run/pauses.c src/core/run/pauses.h \
	src/core/run/process_name.c src/core/run/process_name.h src/core/run/run.c \
	src/core/run/run.h src/core/run/samples.c src/core/run/samples.h src/core/run/stream.c \
	src/core/run/stream.h \
	src/core/section/account.c src/core/section/account.h src/core/section/cutter.c \
	src/core/section/cutter.h src/core/section/ledger.c src/core/section/ledger.h \
	src/core/section/piece_rule.c src/core/section/piece_rule.h src/core/section/section.c \
	src/core/section/section.h src/core/section/section_rule.c src/core/section/section_rule.h \
	src/core/section/tally.c src/core/section/tally.h \
	src/history/finder.c src/history/finder.h src/history/last_run.c src/history/last_run.h \
	src/history/launches.c src/history/launches.h src/history/log_figures.c \
	src/history/log_figures.h src/history/reader.c src/history/reader.h \
	src/launch/command_digest.c src/launch/command_digest.h src/launch/diagnosis.c \
	src/launch/diagnosis.h src/launch/game.c src/launch/game.h \
	src/launch/layer_files.c src/launch/layer_files.h \
	src/launch/log_dir.c src/launch/log_dir.h src/launch/machine_notes.c \
	src/launch/machine_notes.h src/launch/sandbox.c src/launch/sandbox.h src/launch/unlogged.c \
	src/launch/unlogged.h \
	src/launch/loggers/layer.c src/launch/loggers/logger.c src/launch/loggers/logger.h \
	src/launch/loggers/mangohud.c src/launch/loggers/mangohud_launch.c \
	src/launch/loggers/mangohud_launch.h src/launch/loggers/mangohud_settings.c \
	src/launch/loggers/mangohud_settings.h src/launch/loggers/mesa.c \
	src/launch/loggers/presentmon.c src/launch/loggers/presentmon.h \
	src/launch/capture/capture.c src/launch/capture/capture.h src/launch/capture/game_sorter.c \
	src/launch/capture/game_sorter.h src/launch/capture/rows.c src/launch/capture/rows.h \
	src/os/allocation.c src/os/allocation.h src/os/child.h src/os/clock.c src/os/clock.h \
	src/os/giving_way.c src/os/giving_way.h \
	src/os/debug_log.c src/os/debug_log.h src/os/directory.h src/os/events.h src/os/file.c \
	src/os/file.h src/os/library.h src/os/names.h src/os/output.h src/os/proc.c src/os/proc.h \
	src/os/process.h src/os/process_table.h src/os/shell.c src/os/shell.h src/os/shell_draft.h \
	src/os/socket.c src/os/socket.h src/os/system.h src/os/task_list.h src/os/thread.c \
	src/os/thread.h \
	src/os/trace.h \
	src/output/format.c src/output/format.h src/output/page.c src/output/page.h \
	src/output/wording.c src/output/wording.h \
	src/output/calc/calc_report.c src/output/calc/calc_report.h src/output/chart/area.c \
	src/output/chart/area.h src/output/chart/figure.c src/output/chart/figure.h \
	src/output/chart/readings.c src/output/chart/readings.h \
	src/output/chart/bars.c src/output/chart/bars.h src/output/chart/flags.c \
	src/output/chart/flags.h src/output/chart/plot.c src/output/chart/plot.h \
	src/output/chart/text.c src/output/chart/text.h src/output/chart/traces.c \
	src/output/chart/traces.h \
	src/output/compare/causes.c src/output/compare/causes.h src/output/compare/charts.c \
	src/output/compare/charts.h src/output/compare/problems.c src/output/compare/problems.h \
	src/output/compare/ranking.c src/output/compare/ranking.h src/output/compare/report.c \
	src/output/compare/report.h src/output/compare/wording.c src/output/compare/wording.h \
	src/output/export/csv.c src/output/export/csv.h src/output/export/json.c \
	src/output/export/json.h src/output/export/json_review.c src/output/export/json_review.h \
	src/output/export/json_trend.c src/output/export/json_trend.h \
	src/output/export/json_writer.c src/output/export/json_writer.h \
	src/output/export/junit.c src/output/export/junit.h \
	src/output/export/mangohud.c src/output/export/mangohud.h src/output/export/privacy.c \
	src/output/export/privacy.h src/output/export/prometheus.c src/output/export/prometheus.h \
	src/output/export/public_text.c src/output/export/public_text.h src/output/export/trace.c \
	src/output/export/trace.h \
	src/output/run/cause_wording.c src/output/run/cause_wording.h \
	src/output/run/effect_wording.c src/output/run/effect_wording.h \
	src/output/run/history_columns.c src/output/run/history_columns.h \
	src/output/run/labels.c src/output/run/labels.h \
	src/output/run/limit_wording.c src/output/run/limit_wording.h src/output/run/report.c \
	src/output/run/report.h src/output/run/section_wording.c src/output/run/section_wording.h \
	src/output/run/table.c src/output/run/table.h src/output/run/test_system.c \
	src/output/run/test_system.h src/output/run/charts.c src/output/run/charts.h \
	src/output/run/warning_wording.c src/output/trend/chart.c src/output/trend/chart.h \
	src/output/trend/report.c src/output/trend/report.h src/output/trend/wording.c \
	src/output/trend/wording.h \
	src/session/browser.c src/session/browser.h src/session/console.c src/session/console.h \
	src/session/controls.c src/session/controls.h src/session/guidance.c \
	src/session/guidance.h src/session/input.h src/session/launch_input.c \
	src/session/launch_keeper.c src/session/launch_keeper.h src/session/launching.c \
	src/session/launching.h src/session/loop.c src/session/loop.h src/session/options.h \
	src/session/past.c src/session/past.h src/session/progress.c src/session/progress.h \
	src/session/replay_input.c src/session/result.c src/session/result.h src/session/running.c \
	src/session/running.h src/session/sending.c src/session/sending.h src/session/sequence.c \
	src/session/session.c src/session/session.h src/session/source_input.c \
	src/session/tracing_input.c \
	src/session/unwatched.c src/session/viewing.c src/session/viewing.h \
	src/sinks/annotator.c src/sinks/annotator.h src/sinks/anonymiser.c src/sinks/anonymiser.h \
	src/sinks/metrics_server.c src/sinks/metrics_server.h src/sinks/public_copy.c \
	src/sinks/public_copy.h src/sinks/recorder.c src/sinks/recorder.h src/sinks/relay.c \
	src/sinks/relay.h src/sinks/write_queue.c src/sinks/write_queue.h \
	tui/canvas.c tui/canvas.h tui/dashboard.c tui/dashboard.h tui/digits.c tui/digits.h \
	tui/escapes.c tui/escapes.h tui/keys.c tui/keys.h tui/layout.c tui/layout.h tui/render.c \
	tui/render.h tui/request.h tui/terminal.h tui/view.c tui/view.h tui/view_options.h \
	tui/panes/brief.c tui/panes/details.c tui/panes/distribution.c tui/panes/effect.c \
	tui/panes/glance.c tui/panes/graph.c tui/panes/hitches.c tui/panes/limit.c \
	tui/panes/lows.c tui/panes/notices.c tui/panes/pair.c tui/panes/panes.c tui/panes/panes.h \
	tui/panes/range.c tui/panes/rate.c tui/panes/readout.c tui/panes/sections.c \
	tui/panes/status.c tui/panes/table.c tui/panes/table.h tui/panes/threads.c \
	tui/panes/timeline.c tui/panes/trends.c \
	tui/screens/dashboard.c tui/screens/help.c tui/screens/history.c tui/screens/history.h \
	tui/screens/history_list.c tui/screens/history_table.c \
	tui/screens/hitch_list.c tui/screens/picker.c tui/screens/prompt.c tui/screens/screen.c \
	tui/screens/screen.h tui/screens/warnings.c

posix_sources = \
	sources/probe/sampler.c \
	src/os/tty.h \
	src/os/linux/process_table.c src/os/linux/socket.c \
	src/os/posix/child.c src/os/posix/directory.c src/os/posix/events.c src/os/posix/file.c \
	src/os/posix/library.c src/os/posix/names.c src/os/posix/output.c src/os/posix/process.c \
	src/os/posix/process_group.c src/os/posix/shell.c src/os/posix/system.c \
	src/os/posix/trace.c src/os/posix/tty.c \
	tui/terminal.c
windows_sources = \
	sources/probe/sampler_windows.c \
	src/os/conhost.h \
	src/os/windows/child.c src/os/windows/conhost.c src/os/windows/descriptor.c \
	src/os/windows/descriptor.h src/os/windows/directory.c src/os/windows/events.c \
	src/os/windows/file.c src/os/windows/library.c src/os/windows/names.c \
	src/os/windows/output.c \
	src/os/windows/process.c src/os/windows/process_group.c src/os/windows/process_table.c \
	src/os/windows/shell.c src/os/windows/socket.c src/os/windows/spawn.c \
	src/os/windows/spawn.h src/os/windows/system.c src/os/windows/task_list.c \
	src/os/windows/trace.c \
	src/os/windows/win32.c src/os/windows/win32.h \
	tui/terminal_windows.c

if WINDOWS
libframetail_a_SOURCES += $(windows_sources)
program_libraries += resources.o
resources.o: src/os/windows/resources.rc src/os/windows/frametail.manifest
	$(AM_V_GEN)$(WINDRES) -I $(srcdir)/src/os/windows $(srcdir)/src/os/windows/resources.rc $@
else
libframetail_a_SOURCES += $(posix_sources)
endif

layer_sources = \
	src/layer/drawing.c src/layer/entry.c src/layer/files.c src/layer/gpu_label.c \
	src/layer/gpu_timing.c src/layer/lifetimes.c src/layer/lines.c src/layer/log_file.c \
	src/layer/objects.c src/layer/process_name.c src/layer/queue_timer.c src/layer/registry.c \
	src/layer/ring.c src/layer/settings.c src/layer/submits.c src/layer/swap_chains.c \
	src/layer/threads.c src/layer/timed_calls.c src/layer/twin_marker.c src/layer/twins.c \
	src/layer/writer.c
layer_headers = \
	src/layer/drawing.h src/layer/each_frame.h src/layer/files.h src/layer/gpu_label.h \
	src/layer/gpu_timing.h src/layer/hooks.h src/layer/lines.h src/layer/log_file.h \
	src/layer/log_format.h src/layer/newer_vulkan.h src/layer/objects.h src/layer/process_name.h \
	src/layer/queue_timer.h src/layer/record.h src/layer/registry.h src/layer/ring.h \
	src/layer/settings.h src/layer/swap_chains.h src/layer/threads.h src/layer/twin_marker.h \
	src/layer/twins.h src/layer/writer.h
layer_inputs = $(layer_sources) $(layer_headers) src/layer/libpthread_stub.c

# The Vulkan layer is built by LAYER_CC, without the program's flags, and is then embedded in it.
layer_compile = $(LAYER_CC) -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -I$(srcdir)/src \
	$(WARNING_CFLAGS) -Wno-psabi $(LAYER_CFLAGS)
layer_link = $(layer_compile) -shared -fPIC -fvisibility=hidden \
	-Wl,-z,nodelete,-z,defs,-z,relro,-z,now $(layer_sources:%=$(srcdir)/%)
# A rule sets $$flags first. libpthread_stub.c says why it is there.
build_layer = $(MKDIR_P) $(@D) && \
	$(layer_compile) $$flags -shared -fPIC -fno-builtin -Wl,-soname,libpthread.so.0 \
		$(srcdir)/src/layer/libpthread_stub.c -o $@.stub && \
	$(layer_link) $$flags -s ./$@.stub -o $@ && rm $@.stub
layer/libframetail-layer-64.so: $(layer_inputs)
	$(AM_V_CCLD)flags='$(LAYER_FLAGS_64)'; $(build_layer)
layer/libframetail-layer-32.so: $(layer_inputs)
	$(AM_V_CCLD)flags='$(LAYER_FLAGS_32)'; $(build_layer)

if LAYER_64
layer_64 = layer/libframetail-layer-64.so
endif
if LAYER_32
layer_32 = layer/libframetail-layer-32.so
endif
nodist_libframetail_a_SOURCES = layer/embedded.c
layer/embedded.c: src/packaging/embed.sh $(layer_64) $(layer_32) config.status
	$(AM_V_GEN)$(MKDIR_P) layer && \
	$(SHELL) $(srcdir)/src/packaging/embed.sh '$(layer_64)' '$(layer_32)' >$@.new && mv $@.new $@

dist_man_MANS = \
	man/frametail-bench.1 man/frametail-calc.1 man/frametail-causes.7 man/frametail-compare.1 \
	man/frametail-config.5 man/frametail-doctor.1 man/frametail-estimate.1 man/frametail-export.1 \
	man/frametail-formats.5 man/frametail-history.1 man/frametail-install.7 \
	man/frametail-layer.7 man/frametail-mark.1 man/frametail-metrics.7 man/frametail-replay.1 \
	man/frametail-report.1 man/frametail-requirements.7 man/frametail-run.1 \
	man/frametail-sections.7 man/frametail-send.1 man/frametail-trend.1 man/frametail-watch.1 \
	man/frametail-windows.7 man/frametail.1

if CAN_RUN_PROGRAM
bashcompletiondir = $(datadir)/bash-completion/completions
zshcompletiondir = $(datadir)/zsh/site-functions
fishcompletiondir = $(datadir)/fish/vendor_completions.d
bashcompletion_DATA = completions/frametail
zshcompletion_DATA = completions/_frametail
fishcompletion_DATA = completions/frametail.fish
endif

completions = completions/frametail completions/_frametail completions/frametail.fish
$(completions): src/packaging/completions$(EXEEXT)
	$(AM_V_GEN)$(MKDIR_P) completions && \
	src/packaging/completions$(EXEEXT) $(@F) >$@.new && mv $@.new $@

# The last three are for Linux alone.
unit_tests = $(portable_unit_tests) tests/unit/test_machine tests/unit/test_proc tests/layer/test_ring \
	tests/unit/test_giving_way tests/layer/test_twins
portable_unit_tests = \
	tests/unit/test_bench_names tests/unit/test_bottleneck tests/unit/test_capture \
	tests/unit/test_cause_rule tests/unit/test_cells tests/unit/test_command_note \
	tests/unit/test_completeness tests/unit/test_config tests/unit/test_display \
	tests/unit/test_doubtful_logs \
	tests/unit/test_escapes tests/unit/test_figures tests/unit/test_flags \
	tests/unit/test_focus tests/unit/test_gate tests/unit/test_handover tests/unit/test_instrument \
	tests/unit/test_layer_log tests/unit/test_levels tests/unit/test_likeness \
	tests/unit/test_limit tests/unit/test_list_sampler \
	tests/unit/test_machine_notes tests/unit/test_mark_effect tests/unit/test_marks \
	tests/unit/test_options tests/unit/test_pacing tests/unit/test_past tests/unit/test_pauses \
	tests/unit/test_privacy tests/unit/test_properties tests/unit/test_reading_timeline \
	tests/unit/test_reorder tests/unit/test_repeated_cells tests/unit/test_review \
	tests/unit/test_records \
	tests/unit/test_run tests/unit/test_samples tests/unit/test_screen \
	tests/unit/test_sections tests/unit/test_seeking tests/unit/test_streams \
	tests/unit/test_student_t tests/unit/test_tail tests/unit/test_thread_limit \
	tests/unit/test_unit_doubt tests/unit/test_welch
e2e_tests = \
	tests/e2e/test_bench.py tests/e2e/test_bench_folder.py tests/e2e/test_calculators.py \
	tests/e2e/test_causes.py tests/e2e/test_charts.py tests/e2e/test_clock.py \
	tests/e2e/test_columns.py \
	tests/e2e/test_config.py tests/e2e/test_dashboard.py tests/e2e/test_display.py \
	tests/e2e/test_export.py \
	tests/e2e/test_formats.py tests/e2e/test_gates.py tests/e2e/test_gzip.py \
	tests/e2e/test_history.py \
	tests/e2e/test_html_page.py tests/e2e/test_install.py tests/e2e/test_keeping.py \
	tests/e2e/test_launch_logs.py tests/e2e/test_launches.py tests/e2e/test_layer.py \
	tests/e2e/test_layer_library.py tests/e2e/test_link.py tests/e2e/test_mangohud.py \
	tests/e2e/test_manual.py tests/e2e/test_many_logs.py tests/e2e/test_marks.py \
	tests/e2e/test_metrics.py tests/e2e/test_nvidia.py tests/e2e/test_one_run.py \
	tests/e2e/test_other_tools.py \
	tests/e2e/test_outputs.py tests/e2e/test_pacing.py tests/e2e/test_probe.py \
	tests/e2e/test_proof.py tests/e2e/test_ranking.py tests/e2e/test_refusals.py \
	tests/e2e/test_relay.py \
	tests/e2e/test_replay.py tests/e2e/test_reports.py tests/e2e/test_review.py \
	tests/e2e/test_run.py tests/e2e/test_sandboxes.py tests/e2e/test_second_monitor.py \
	tests/e2e/test_sections.py \
	tests/e2e/test_sides.py tests/e2e/test_sources.py tests/e2e/test_starting.py \
	tests/e2e/test_stored.py tests/e2e/test_trend.py
e2e_helpers = \
	tests/e2e/harness.py tests/e2e/screens.py tests/e2e/tap.py

if TESTS_ENABLED
if WINDOWS
check_PROGRAMS = $(portable_unit_tests) tests/wine/fake_presentmon tests/wine/game \
	tests/wine/arguments tests/wine/assertion tests/wine/hand tests/wine/hitching_game \
	tests/wine/pipe
else
check_PROGRAMS = $(unit_tests) tests/bench/fake_game tests/layer/write_files
check_DATA = $(layer_test_files)
endif
check_LIBRARIES = tests/unit/libsupport.a
tests_unit_libsupport_a_SOURCES = tests/unit/support.c tests/unit/support.h
TESTS = $(e2e_tests) $(unit_tests)
else
check-local:
	@echo 'The tests need cmocka: install libcmocka-dev and configure again.' >&2; exit 1
endif
LDADD = tests/unit/libsupport.a $(program_libraries) $(CMOCKA_LIBS)

# The layer's tests: the scripted game and a driver that draws nothing, for each kind of program.
game_sources = tests/layer/compiler.c tests/layer/events.c tests/layer/game.c tests/layer/graphics.c \
	tests/layer/options.c
game_inputs = $(game_sources) tests/layer/compiler.h tests/layer/events.h tests/layer/graphics.h \
	tests/layer/options.h src/layer/newer_vulkan.h
build_game = $(MKDIR_P) $(@D) && $(layer_compile) $(game_sources:%=$(srcdir)/%) $(GAME_LIBS) -o $@
build_driver = $(MKDIR_P) $(@D) && $(layer_compile) -Wno-unused-parameter -shared -fPIC \
	$(srcdir)/tests/layer/null_driver.c -o $@
with_asan = $(LAYER_FLAGS_64) -g -O1 -fsanitize=address,undefined -fno-sanitize-recover=all
with_tsan = $(LAYER_FLAGS_64) -g -O1 -fsanitize=thread
tests/layer/game: $(game_inputs)
	$(AM_V_CCLD)$(build_game) $(LAYER_FLAGS_64)
tests/bench/busy_game: tests/bench/busy_game.c $(game_inputs)
	$(AM_V_CCLD)$(MKDIR_P) $(@D) && $(layer_compile) $(LAYER_FLAGS_64) $(srcdir)/tests/bench/busy_game.c \
		$(srcdir)/tests/layer/graphics.c $(srcdir)/tests/layer/options.c $(GAME_LIBS) -o $@
tests/layer/game-32: $(game_inputs)
	$(AM_V_CCLD)$(build_game) $(LAYER_FLAGS_32)
tests/layer/game-asan: $(game_inputs)
	$(AM_V_CCLD)$(build_game) $(with_asan)
tests/layer/game-tsan: $(game_inputs)
	$(AM_V_CCLD)$(build_game) $(with_tsan)
tests/layer/driver.so: tests/layer/null_driver.c
	$(AM_V_CCLD)$(build_driver) $(LAYER_FLAGS_64)
tests/layer/no_memory.so: tests/layer/no_memory.c
	$(AM_V_CCLD)$(MKDIR_P) $(@D) && $(layer_compile) -shared -fPIC $(LAYER_FLAGS_64) \
		$(srcdir)/tests/layer/no_memory.c -o $@
tests/layer/driver-32.so: tests/layer/null_driver.c
	$(AM_V_CCLD)$(build_driver) $(LAYER_FLAGS_32)
tests/layer/layer-asan.so: $(layer_inputs)
	$(AM_V_CCLD)$(MKDIR_P) $(@D) && $(layer_link) $(with_asan) -Wl,-z,undefs -o $@
tests/layer/layer-tsan.so: $(layer_inputs)
	$(AM_V_CCLD)$(MKDIR_P) $(@D) && $(layer_link) $(with_tsan) -Wl,-z,undefs -o $@
tests_layer_test_ring_SOURCES = tests/layer/test_ring.c src/layer/ring.c
tests_layer_test_ring_LDADD = $(CMOCKA_LIBS)
tests_layer_test_twins_SOURCES = tests/layer/test_twins.c src/layer/drawing.c src/layer/files.c \
	src/layer/twin_marker.c src/layer/twins.c
tests_layer_test_twins_LDFLAGS = $(AM_LDFLAGS) -Wl,--wrap=status_of_path
tests_layer_test_twins_LDADD = $(CMOCKA_LIBS)
tests_layer_write_files_LDADD = $(program_libraries)

if GAME_64
game_64 = tests/layer/game tests/layer/driver.so tests/layer/no_memory.so tests/bench/busy_game
endif
if GAME_32
game_32 = tests/layer/game-32 tests/layer/driver-32.so
endif
if GAME_ASAN
game_asan = tests/layer/game-asan tests/layer/layer-asan.so
endif
if GAME_TSAN
game_tsan = tests/layer/game-tsan tests/layer/layer-tsan.so
endif
layer_test_files = $(game_64) $(game_32) $(game_asan) $(game_tsan)

TEST_EXTENSIONS = .py
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(srcdir)/.aux/tap-driver.sh
PY_LOG_DRIVER = $(LOG_DRIVER)
PY_LOG_COMPILER = python3 -B $(srcdir)/tests/e2e/tap.py
AM_TESTS_ENVIRONMENT = export CMOCKA_MESSAGE_OUTPUT=TAP \
	FRAMETAIL='$(abs_builddir)/frametail$(EXEEXT)' FIXTURES='$(abs_srcdir)/tests/fixtures';

# "make fuzz" needs clang: configure with CC=clang CFLAGS='-g -O1 -fsanitize=fuzzer-no-link,address,undefined'.
fuzzers = tests/fuzz/fuzz_config tests/fuzz/fuzz_datagrams tests/fuzz/fuzz_decoder \
	tests/fuzz/fuzz_layout tests/fuzz/fuzz_proc tests/fuzz/fuzz_stored
src_packaging_completions_LDADD = $(program_libraries)
EXTRA_PROGRAMS = src/packaging/completions $(fuzzers) tests/bench/samples tests/bench/builds \
	tests/bench/rows tests/bench/fake_game \
	tests/layer/write_files
tests_fuzz_fuzz_decoder_SOURCES = tests/fuzz/fuzz_decoder.c tests/fuzz/outputs.c tests/fuzz/outputs.h
tests_fuzz_fuzz_decoder_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_fuzz_decoder_LDADD = $(program_libraries)
tests_fuzz_fuzz_datagrams_SOURCES = tests/fuzz/fuzz_datagrams.c tests/fuzz/outputs.c tests/fuzz/outputs.h
tests_fuzz_fuzz_datagrams_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_fuzz_datagrams_LDADD = $(program_libraries)
tests_fuzz_fuzz_stored_SOURCES = tests/fuzz/fuzz_stored.c tests/fuzz/outputs.c tests/fuzz/outputs.h
tests_fuzz_fuzz_stored_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_fuzz_stored_LDADD = $(program_libraries)
tests_fuzz_fuzz_config_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_fuzz_config_LDADD = $(program_libraries)
tests_fuzz_fuzz_layout_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_fuzz_layout_LDADD = $(program_libraries)
tests_fuzz_fuzz_proc_LDFLAGS = -fsanitize=fuzzer
tests_fuzz_fuzz_proc_LDADD = $(program_libraries)
tests_wine_arguments_LDADD =
tests_wine_assertion_LDADD = $(program_libraries)
tests_wine_fake_presentmon_LDADD =
tests_wine_game_LDADD =
tests_wine_hand_LDADD =
tests_wine_hitching_game_LDADD = $(program_libraries)
tests_wine_pipe_LDADD =
tests_bench_builds_LDADD = $(program_libraries)
tests_bench_rows_LDADD = $(program_libraries)
tests_bench_samples_LDADD = $(program_libraries)
tests_bench_fake_game_LDADD = $(program_libraries)

.PHONY: fuzz bench
fuzz: $(fuzzers)
	@for fuzzer in $(fuzzers); do \
		case $$fuzzer in *_decoder | *_datagrams | *_stored) size='-runs=2000 -max_len=6000' ;; \
		*) size='-runs=30000 -max_len=300' ;; esac; \
		rm -rf fuzzed && mkdir -p fuzzed/inputs fuzzed/home && \
		HOME=$$PWD/fuzzed/home XDG_STATE_HOME= FIXTURES=$(srcdir)/tests/fixtures \
		$$fuzzer -seed=1 $$size fuzzed/inputs $(srcdir)/tests/fixtures \
			$(srcdir)/tests/fuzz/seeds 2>fuzz.log || { tail -n 60 fuzz.log; exit 1; }; \
		rm -r fuzzed fuzz.log; echo "PASS: $${fuzzer##*/}"; \
	done
bench: frametail$(EXEEXT) tests/bench/rows$(EXEEXT) tests/bench/fake_game$(EXEEXT) $(game_64) \
		tests/bench/builds$(EXEEXT) tests/layer/write_files$(EXEEXT)
	python3 -B $(srcdir)/tests/bench/bench.py ./frametail$(EXEEXT) tests/bench/rows$(EXEEXT) \
		tests/bench/fake_game$(EXEEXT) $(BENCH)

packaging = \
	src/packaging/common.sh src/packaging/deb.sh src/packaging/debian/control \
	src/packaging/embed.sh src/packaging/fetch-source.sh src/packaging/libraries/cmocka.sh \
	src/packaging/libraries/jansson.sh src/packaging/libraries/libevent.sh \
	src/packaging/libraries/ncurses.sh src/packaging/static.sh \
	src/packaging/windows.sh \
	src/os/windows/frametail.manifest src/os/windows/resources.rc
package_tests = \
	tests/packages/built.py tests/packages/test_deb.py tests/packages/test_static.py \
	tests/packages/test_windows.py \
	tests/wine/test_commands.py tests/wine/test_console.py tests/wine/test_presentmon.py \
	tests/wine/test_probe.py \
	tests/wine/wine.py

CLEANFILES = resources.o $(completions) $(EXTRA_PROGRAMS) layer/embedded.c $(layer_64) $(layer_32) \
	$(layer_test_files)
EXTRA_DIST = .gitignore README.md CHANGELOG.md LICENSE bootstrap man/demo.png tests/fixtures tests/fuzz/seeds \
	$(e2e_tests) $(e2e_helpers) $(packaging) $(package_tests) \
	$(layer_inputs) $(game_inputs) tests/layer/no_memory.c tests/layer/null_driver.c tests/bench/busy_game.c \
	tests/bench/README.md tests/bench/bench.py tests/bench/causes.py tests/bench/common.py \
	tests/bench/evenings.py tests/bench/impact.py tests/bench/layer_cost.py tests/bench/live.py \
	tests/bench/many.py \
	tests/bench/past.py tests/bench/reading.py tests/bench/shaders.py tests/bench/trend.py \
	tests/bench/windows.py
