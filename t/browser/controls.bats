#!/usr/bin/env bats
# Moving about a flame graph, and how it looks.

load browser

@test 'a click zooms, and Escape or the button resets' {
	for option in --title=plain --inverted; do
		draw_small $option
		in_browser <<-'END'
			whole = page.widths()
			same((whole["all"], whole["load"], whole["idle"]), (1000, 500, 250))
			page.click("load")
			same(page.widths(), {"all": 1000, "main": 1000, "load": 1000, "parse": 200})
			page.type(ESCAPE)
			same(page.widths(), whole)
			page.click("Save")
			assert "load" not in page.widths()
			page.click("#reset")
			same(page.widths(), whole)
		END
	done
}

@test 'everything can be done by keyboard' {
	draw_small
	in_browser <<-'END'
		for keys, name in (UP, "main"), (UP, "load"), (LEFT, "Save"), (DOWN + LEFT, "idle"), (RIGHT + UP + ENTER, "load"):
		    page.type(keys)
		    same(page.chosen()[0], name)
		same(page.widths()["load"], 1000)
		page.type(BACKSPACE)
		same(page.widths()["load"], 667)
		page.type(UP + "+")
		same(page.widths()["load"], 1000)
		page.type("-r")
		same(list(page.widths()), ["load", "main"])
		page.type("e")
		same(list(page.widths()), ["load", "parse"])
		page.type("wff" + DOWN + ENTER)
		same(page.text("subject"), "Save")
		page.type("?")
		assert page.boxes("#help")
		page.type(ESCAPE + ESCAPE + "/parse" + DOWN + "nn")
		assert page.text("matched").startswith("2 of 2") and not page.boxes("#help")
	END
}

@test 'the address holds the view: a link, a reload and Back all work' {
	draw_small
	printf 'first 1\n' | cat - profile | folded2svg -o again.svg
	in_browser <<-'END'
		look = lambda: (page.widths(), page.chosen(), page.text("matched"), page.text("subject"), page.boxes(".row") != [])
		seen = [look()]
		for step in (
		    lambda: page.click("load"),
		    lambda: page.type("/par"),
		    lambda: page.point((100, 400), "Down", (700, 400), "Up"),
		    lambda: page.click("#callers"),
		):
		    step()
		    assert look() not in seen
		    seen.append(look())
		    page.navigate("refresh")
		    same(look(), seen[-1])
		for earlier in seen[-2::-1]:
		    page.navigate("back")
		    same(look(), earlier)
		page.navigate("forward")
		link = page.call("/url")
		page.visit(link)
		same(look(), seen[1])
		page.visit(link.replace("graph.svg", "again.svg"))
		same(page.widths(), seen[1][0])
		page = Page()
		page.open_at("zoom=99.none&callers=%&range=x+1&list=constructor&frame=")
		same(look(), seen[0])
	END
}

@test 'a short label keeps the function rather than the path after it' {
	printf '%s 1\n' py::{price,check}:/srv/a/very/long/path/to/the/shop/with/many/parts/cart.py >profile
	folded2svg --width 460 profile -o graph.svg
	grep -q '>…price:/srv' graph.svg
	in_browser <<-'END'
		same([label[:7] for label in list(page.widths())[1:]], ["check:/", "price:/"])
	END
}

@test 'a whole name can be copied, and a short label keeps its end' {
	printf '%s 1\n' cmd/compile/internal/ssa.{regalloc,schedule} "std::vector<$(printf 'int, %.0s' {1..200})>::push_back(int const&)" >profile
	folded2svg --width 460 profile -o graph.svg
	in_browser <<-'END'
		same(list(page.widths())[1:], ["…ssa.regalloc", "…ssa.schedule", "…push_back(…)"])
		page.click("…push_back(…)")
		page.type("c")
		page.settle()
		page.type("/")
		page.type("v", holding=CONTROL)
		same(page.script("return document.getElementById('search').value"), max(top("profile"), key=len))
	END
}

@test 'keys act on the frame or the row that the user is looking at' {
	draw_small
	in_browser <<-'END'
		def copied():
		    page.type("c")
		    page.settle()
		    return page.boxes("#notice .name")[0].text
		page.point(page.place("Save"))
		same(copied(), "Save")
		page.type(RIGHT)
		same(copied(), "load")
		page.type("f" + DOWN)
		same(copied(), "Save")
		page.point(page.place("#functionTable .row:nth-child(3)"))
		same(copied(), "idle")
		page.type(UP + "r")
		same(page.text("subject"), "parse")
		page.type("w")
		page.point(page.place("load"))
		page.type(ENTER)
		same(page.chosen()[0], "load")
	END
}

@test 'a double click zooms to the frame that was under the pointer' {
	printf 'main;load;%s 1\nmain;save 1\n' "$(seq -s ';' 100)" | folded2svg -o graph.svg
	in_browser <<-'END'
		page.point(page.place("25"), "Down", "Up", "Down", "Up")
		same(page.chosen()[0], "25")
	END
}

@test 'Left and Right go from label to label, and with Shift to every frame' {
	{ echo 'a 10000' && seq -f 'b%g 1' 70 && printf 'c 10000\nd 100\ne 1\n'; } | folded2svg -o graph.svg
	in_browser <<-'END'
		for keys, holding, name in (UP, "", "a"), (RIGHT, "", "c"), (RIGHT * 2, "", "d"), (LEFT * 2, SHIFT, "b9"), (LEFT, "", "a"):
		    page.type(keys, holding)
		    same(page.chosen()[0], name)
	END
}

@test 'Escape in the search box keeps the zoom' {
	draw_small
	in_browser <<-'END'
		page.click("load")
		page.type("/parse" + ESCAPE)
		same((page.text("matched"), page.widths()["load"]), ("", 1000))
		page.type(ESCAPE)
		same(page.widths()["load"], 500)
	END
}

@test 'Back goes through every search, and to where the graph was scrolled' {
	printf 'main;load;%s 1\nmain;save 2\n' "$(seq -s ';' 200)" | folded2svg -o graph.svg
	in_browser <<-'END'
		look = lambda: page.script("return [document.getElementById('search').value, document.getElementById('scroller').scrollTop]")
		seen = []
		for step in (
		    lambda: page.script("document.getElementById('scroller').scrollTop = 700"),
		    lambda: page.type("/load"),
		    lambda: page.type("f", CONTROL) or page.type("save"),
		    lambda: page.type(ENTER),
		    lambda: page.type("f", CONTROL) or page.type("19"),
		):
		    step()
		    page.settle()
		    assert look() not in seen
		    seen.append(look())
		for earlier in seen[-2::-1]:
		    page.navigate("back")
		    same(look(), earlier)
	END
}

@test 'a short window has rows under the heading of every list that shows' {
	draw_go
	in_browser <<-'END'
		page.open_at("list=self&callers=.runtime.mallocgc")
		for size in (1200, 330), (844, 390), (700, 600), (1200, 800):
		    page.resize(*size)
		    assert page.boxes("#callerTable") and all(box.height >= 26 + 3 * 20 - 2 for box in page.boxes("#tables > div")), size
		same(len(page.boxes("#tables > div")), 3)
	END
}

@test "on a phone, the page is as wide as the screen, and a tap zooms" {
	needs_chromium
	draw_small
	in_browser <<-'END'
		page.resize(390, 800, is_phone=True)
		page.navigate("refresh")
		same(page.script("return [innerWidth, visualViewport.scale]"), [390, 1])
		page.point(page.place("load"), "Down", "Up", kind="touch")
		page.settle()
		same(page.widths()["load"], 370)
	END
}

@test 'it fills the window unless given a width, and the controls never overlap' {
	draw_go --width 600
	mv graph.svg fixed.svg
	draw_go --title "$(printf 'A long title. %.0s' {1..20})"
	in_browser <<-'END'
		import itertools
		page.search("runtime.")
		page.type(ENTER)
		page.click("#callers")
		for size in (320, 600), (640, 480), (901, 700), (2200, 1200):
		    page.resize(*size)
		    width, height = page.script("return [innerWidth, innerHeight]")
		    same(page.boxes("#page")[0][1:5], (0, 0, width, height))
		    boxes = page.boxes("h1, input, header button, #status span, #sides button, #subject, #scroller, #tables, footer button, #name, #details")
		    assert len(boxes) >= 17 and all(box.left + box.width <= width and box.top + box.height <= height for box in boxes), boxes
		    for a, b in itertools.combinations(boxes, 2):
		        across = min(a.left + a.width, b.left + b.width) - max(a.left, b.left)
		        down = min(a.top + a.height, b.top + b.height) - max(a.top, b.top)
		        assert min(across, down) < 0.1, (size, a, b)
		same(Page("fixed.svg").boxes("#page")[0].width, 600)
	END
}

@test 'a flame chart says what its order is, has an axis, and colours GC and IO wait apart' {
	draw_ruby_timeline
	in_browser <<-'END'
		same(page.call("/title"), "Flame Chart")
		assert "in the order of the input" in page.text("summary")
		whole = sum(own for own, _ in top("profile").values()) / 1e6
		root, ticks = page.frames()[0], page.boxes("#axis span")
		assert len(ticks) > 3 and all(abs(root.left + root.width * seconds(tick.text) / whole - tick.left) < 1.5 for tick in ticks), ticks
		page.type("+" * 12)
		times = [seconds(tick.text) for tick in page.boxes("#axis span")]
		assert len(times) > 3 and times == sorted(set(times)) and abs(times[0] / whole - 0.5) < 0.001, times
		hues = []
		for name in "(garbage collection)", "(io wait)":
		    page.open_at("zoom=." + name)
		    fill = [int(part) for part in re.findall(r"\d+", next(box.fill for box in page.frames() if box.text == name))]
		    hues.append(fill.index(max(fill)))
		same(hues, [1, 2])
	END
}

@test 'labels keep a contrast of 4.5 to 1 in both schemes, zoomed and searching too' {
	[ "${FLAME_BROWSER:-}" != webkit ] || skip 'its driver cannot change the scheme'
	printf '%s\n' 'a;new 0 9' 'a;gone 9 0' 'a;shrank 9 0.01' 'a;same 9 9' | folded2svg -o diff.svg 2>/dev/null
	{
		for kind in '' '_[k]' '_[j]' '_[i]'; do printf "a;%s$kind 9\n" "$(seq -s "$kind;" 30)"; done
		printf 'a;%s 9\n' '[other]' '(io wait)' '(garbage collection)' && printf 'a;less -9\na;omitted 5\n'
	} | folded2svg --max-frames 125 -o graph.svg
	in_browser <<-'END'
		papers = set()
		for path in "graph.svg", "diff.svg":
		    for scheme in "dark", "light":
		        page = Page(path)
		        page.use_scheme(scheme)
		        paper = page.boxes("#page")[0].fill
		        papers.add(paper)
		        for keys in "", UP + ENTER, "/e":
		            page.type(keys)
		            assert len(page.frames()) > 5
		            for box in page.frames():
		                assert contrast(box.ink, box.fill) >= 4.5, (scheme, box)
		        for box in page.boxes("h1, #status span, #name, #details b"):
		            assert contrast(box.ink, paper) >= 4.5, (scheme, box)
		same(len(papers), 2)
	END
}

@test 'a graph of 490,000 stacks opens, and draws only what is in sight' {
	awk 'BEGIN { for (i = 0; i < 490000; i++) print "main;a" i % 7 ";b" i % 101 ";c" i % 1009 ";leaf", 1 + i % 3 }' |
		folded2svg -o graph.svg
	[ "$(wc -c <graph.svg)" -lt 5000000 ]
	in_browser <<-'END'
		same(page.search("a3"), "1 frame: at least 139,999 samples (14.29%)")
		page.type(ENTER)
		page.click("#callees")
		same(len(page.table("calleeTable")), 101)
		assert page.script("return document.querySelectorAll('*').length") < 2000
	END
}
