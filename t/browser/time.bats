#!/usr/bin/env bats
# The strip of time, and the menu of threads.

load browser

# Ten seconds of perf text from three threads. They pause from 2 s to 3 s, and one stalls from 6 s to 6.5 s.
draw_service() {
	awk 'BEGIN {
		for (state = 1; i < 5000; i++) {
			state = state * 16807 % 2147483647
			if (i >= 1000 && i < 1500) continue
			printf "app %d %.6f: %d cycles:\n", 7 + i % 3, 100 + i / 500, 1000 + state % 999
			if (i % 3 == 0 && i >= 3000 && i < 3250) print "\t1 stall (/a)"
			printf "\t1 f%d (/a)\n\t2 g%d (/a)\n\t3 main (/a)\n\n", state % 23, state % 5
		}
	}' >recording
	folded2svg "$@" recording -o graph.svg
}

@test "for random ranges and threads, every figure is folded-top's" {
	draw_service
	cp "$DATA/jfr/shop-jdk17.jfr.gz" java
	cp "$DATA/stackprof/puma.dump.gz" ruby
	cp "$DATA/cpuprofile/shop.cpuprofile.gz" node
	in_browser <<-'END'
		import random
		rng, compared = random.Random(1), 0
		for name, options in ("recording", []), ("recording", ["--reverse", "--sort=weight"]), ("java", []), ("ruby", []), ("node", []):
		    subprocess.run(["folded2svg", *options, name, "-o", "graph.svg"], check=True)
		    page = Page()
		    page.type("f")
		    for _ in range(6):
		        page.drag_time(rng.random(), rng.random())
		        thread = rng.choice(page.threads()[:4] + [None])
		        page.choose_thread(thread)
		        during = "..".join(re.findall(r"[\d.]+", page.text("range")))
		        expected = top(name, "--during", during, *(["--only-thread", exactly(thread)] if thread else []), may_fail=True)
		        same(page.exact_table(), expected)
		        same(bool(page.boxes("#nothing")), not expected)
		        whole = sum(own for own, _ in expected.values())
		        for function, row in page.table("functionTable").items():
		            same(row[1::2], [share(part, whole) for part in expected[function]])
		        compared += bool(expected)
		assert compared > 20, compared
	END
}

@test 'frames that the file omits count in the right time too' {
	draw_service --max-frames 30 --countname cycles
	in_browser <<-'END'
		page.open_at("during=5..7&thread=app-7&list=total")
		expected, rows = top("recording", "--during", "5..7", "--only-thread", "7"), page.exact_table()
		assert rows.pop("[omitted]")[1] > 0
		same([rows[name] for name in ("main", "g0", "g4")], [expected[name] for name in ("main", "g0", "g4")])
	END
}

@test 'the keys choose a range and a thread, and the address holds them' {
	draw_service
	in_browser <<-'END'
		page.type("t" + RIGHT)
		same(page.text("range"), "0 s to 0.05 s")
		page.type(RIGHT * 3, holding=SHIFT)
		page.type(END + LEFT)
		same(page.text("range"), "9.75 s to 9.95 s")
		page.type("T")
		page.type("app-8" + ESCAPE + UP + ENTER)
		page.settle()
		look = lambda: (page.text("summary"), page.widths(), page.chosen())
		seen = look()
		assert seen[0].endswith(" from 9.75 s to 9.95 s on app-8.") and seen[2][0] == "app", seen
		assert "#during=9.75..9.95&thread=app-8&zoom=" in page.call("/url")
		page.navigate("refresh")
		same(look(), seen)
		page.type(ESCAPE)
		same((page.text("summary"), page.chosen()[0]), (seen[0], "all"))
		page.type(ESCAPE)
		assert page.text("summary").endswith(" in all.")
	END
}

@test 'a drag is one step back, and keeps the zoom even through a pause' {
	draw_service
	in_browser <<-'END'
		page.click("g3")
		page.drag_time(0.251, 0.28, 0.499)
		same((page.text("range"), page.chosen()[0]), ("2.5 s to 5 s", "g3"))
		page.navigate("back")
		same((page.boxes("#selection"), page.chosen()[0]), ([], "g3"))
		page.navigate("forward")
		page.click("#allTime")
		same((page.boxes("#selection"), page.chosen()[0]), ([], "g3"))
	END
}

@test 'a search marks when its matches ran, in a recording and in folded text' {
	draw_service
	perf2folded --by-time 100ms recording | folded2svg -o folded.svg
	in_browser <<-'END'
		for path, threads in ("folded.svg", 0), ("graph.svg", 3):
		    page = Page(path)
		    same(len(page.threads()), threads)
		    page.search("stall")
		    (strip,) = page.boxes("#strip")
		    is_marked = """const [x, y] = arguments; return document.elementFromPoint(x, y).id === "matchActivity" """
		    marked = [page.script(is_marked, strip.left + strip.width * time / 10, strip.top + strip.height - 2) for time in (5.9, 6.05, 6.45, 6.6)]
		    same(marked, [False, True, True, False])
		    page.drag_time(0.1, 0.15)
		    same(page.text("matched"), "No match in this selection")
	END
}

@test 'a finger drags the strip on a phone' {
	needs_chromium
	draw_service
	in_browser <<-'END'
		page.resize(390, 800, is_phone=True)
		page.navigate("refresh")
		page.drag_time(0.603, 0.62, 0.649, kind="touch")
		same(page.text("range"), "6 s to 6.5 s")
		assert all(box.left + box.width <= 390 for box in page.boxes("#timeControls > *"))
	END
}
