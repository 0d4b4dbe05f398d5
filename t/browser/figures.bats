#!/usr/bin/env bats
# The figures on a flame graph's page, compared with folded-top's.

load browser

@test 'every function is found, however narrow, with its share' {
	draw_go --minwidth 50
	in_browser <<-'END'
		expected = top("profile")
		whole = sum(own for own, _ in expected.values())
		assert len(expected) > 100
		said = page.search_all([exactly(name) for name in expected], is_pattern=True)
		for (name, (_, total)), text in zip(expected.items(), said):
		    assert text.endswith(f" ({share(total, whole)})") and "least" not in text, (name, text)
	END
}

@test 'the list ranks all functions by self or total, in readable units' {
	draw_go
	cp graph.svg plain.svg
	draw_go --reverse
	in_browser <<-'END'
		expected = top("profile")
		whole = sum(own for own, _ in expected.values())
		for path in "graph.svg", "plain.svg":
		    page = Page(path)
		    page.type("f")
		    for column in 0, 1:
		        rows = page.table("functionTable")
		        same(set(rows), set(expected))
		        same([expected[name][column] for name in rows], sorted((both[column] for both in expected.values()), reverse=True))
		        page.click("#functionTable .head button:nth-of-type(2)")
		    for name, (own, own_share, total, total_share) in rows.items():
		        same([own_share, total_share], [share(part, whole) for part in expected[name]])
		        same([round(seconds(own), 2), round(seconds(total), 2)], [round(part / 1e9, 2) for part in expected[name]])
	END
}

@test "a function's callers and callees are merged over the whole profile" {
	draw_go --countname ns
	cp graph.svg plain.svg
	draw_go --countname ns --reverse
	in_browser <<-'END'
		everything = top("profile")
		recursive = next(name for name in everything if name.endswith(").Put"))
		for path in "graph.svg", "plain.svg":
		    for name in recursive, "runtime.mallocgc":
		        page = Page(path, 1600)
		        page.open_at("list=total&callees=." + name)
		        same(page.chosen()[0], name)
		        same(page.chosen()[1].split()[1], f"{everything[name][1]:,.0f}")
		        for side in "callers", "callees":
		            expected = top(f"--{side}", exactly(name), "profile")
		            rows = page.table(f"{side[:-1]}Table")
		            assert expected
		            same({key: row[0] for key, row in rows.items()}, {key: f"{row[1]:,.0f}" for key, row in expected.items()})
		    # mallocgc does not recur, so the first row of its graph is the list.
		    for side, is_up in ("callers", path == "graph.svg"), ("callees", path != "graph.svg"):
		        page.click(f"#to{side.title()}")
		        page.type(UP if is_up else DOWN)
		        drawn = {}
		        while (chosen := page.chosen())[0] not in drawn:
		            drawn[chosen[0]] = chosen[1].split()[1]
		            page.type(RIGHT, holding=SHIFT)
		        same(drawn, {key: row[0] for key, row in page.table(f"{side[:-1]}Table").items()})
	END
}

@test 'a frame shows its self, its total, its exact weights and its share of the zoomed frame' {
	{ echo '# heap/bytes 0' && printf 'main;load;parse 3145728\nmain;load 1048576\nidle 4194304\n'; } | folded2svg -o graph.svg
	in_browser <<-'END'
		same(page.text("summary"), "heap: 8 MiB in all.")
		page.click("load")
		same(page.chosen(), ["load", "Total 4 MiB (50.00%)", "Self 1 MiB (12.50%)", "Exactly 4,194,304 bytes, self 1,048,576 bytes"])
		page.point(page.place("parse"))
		same([box.text for box in page.boxes("#tip div")][:4], ["parse", "Total 3 MiB (37.50%)", "Self 3 MiB (37.50%)", "Of the zoomed frame 75.00%"])
	END
}

@test 'a narrow frame has all its frames once it is zoomed' {
	printf 'wide 1000000\nnarrow;a;b 1\nnarrow;c 3\n' | folded2svg -o graph.svg
	in_browser <<-'END'
		page.type(UP)
		page.type(LEFT + ENTER, holding=SHIFT)
		same(page.widths(), {"all": 1000, "narrow": 1000, "a": 250, "b": 250, "c": 750})
	END
}

@test 'past the limit, what is left out is a stub and not self time' {
	printf 'main 10\nmain;kept 50\nmain;a;kept 25\nmain;b 15\n' | folded2svg --max-frames 2 -o graph.svg
	in_browser <<-'END'
		same(page.widths(), {"all": 1000, "main": 1000, "kept": 500, "[omitted]": 400})
		assert "40.00% ends in grey stubs" in page.text("summary")
		page.click("main")
		same(page.chosen()[2], "Self 10 samples (10.00%)")
		same(page.search("kept"), "1 frame: at least 50 samples (50.00%), 50.00% of the zoomed frame")
		same(page.search("b"), "No match outside stubs")
	END
}

@test 'a differential graph gives shares of each profile, and the change without noise' {
	draw_go_diff --normalize
	in_browser <<-'END'
		before, after = top("before"), top("after")
		wholes = [sum(own for own, _ in side.values()) for side in (before, after)]
		names = sorted({*before, *after})
		said = page.search_all([exactly(name) for name in names], is_pattern=True)
		for name, text in zip(names, said):
		    totals = [side.get(name, (0, 0))[1] for side in (before, after)]
		    was, now, change = re.fullmatch(r".*: .* \((.*%)\) → .* \((.*%)\), (.*) \(.*\)", text).groups()
		    same([was, now], [share(*pair) for pair in zip(totals, wholes)])
		    assert abs(seconds(change) * 1e9 / (totals[1] - totals[0] * wholes[1] / wholes[0]) - 1) < 0.006, text
		    assert text.endswith("(new)" if not totals[0] else "(gone)" if not totals[1] else "%)"), text
		    assert not re.search(r"\.\d{3}", text), text
		assert page.chosen()[1].endswith(", unchanged"), page.chosen()
	END
}

@test 'a vanished frame has a colour of its own, however narrow' {
	printf '# samples/count 0 0\ngone 1 0\nshrank 1000 1\n' | folded2svg -o graph.svg
	in_browser <<-'END'
		page.type(UP + LEFT, holding=SHIFT)
		same(page.chosen()[:2], ["gone", "Total 1 (0.10%) → 0 samples (0.00%), -1 (gone)"])
		dark = [count for colour, count in page.pixels("canvas").items() if int(colour[1:3], 16) < 0x60]
		same(dark, [1])
	END
}

@test 'a comparison gives shares of a vanished frame, heads its shares, and marks what is new or gone' {
	printf '# samples/count 0 0\nold;a 30 0\nold;b 10 0\nyoung 0 5\nkept;c 5 15\nkept 5 5\n' | folded2svg -o graph.svg
	in_browser <<-'END'
		for zoom, name, said in ("old", "a", "75.00% before"), ("kept", "c", "50.00% → 75.00%"):
		    page.open_at(f"zoom=.{zoom}&frame=.{name}&list=total")
		    same(page.chosen()[3], f"Of the zoomed frame {said}")
		same([box.text for box in page.boxes("#functionTable .head .figure")], ["Δ Self", "of before", "Δ Total", "of before"])
		same([box.text for box in page.boxes(".row .name")], ["goneold", "gonea", "goneb", "c", "kept", "newyoung"])
	END
}

@test 'with negative weights, shares are of a total that the page states' {
	printf 'main;grew 30\nmain;shrank -70\n' >profile
	folded2svg profile -o graph.svg
	in_browser <<-'END'
		assert page.text("summary").startswith("-40 samples in all. Shares are of 100 samples,"), page.text("summary")
		same(page.widths(), {"all": 1000, "main": 1000, "grew": 300, "shrank": 700})
		same(page.search("main"), "1 frame: -40 samples (-40.00%)")
		page.search("")
		page.click("#list")
		same(list(page.table("functionTable").items())[:2], [("shrank", ["-70", "-70.00%"] * 2), ("grew", ["30", "30.00%"] * 2)])
	END
}

@test 'the still image and the page agree on places, colours and figures' {
	draw_go_diff
	cp graph.svg diff.svg
	draw_ruby_timeline
	cp graph.svg chart.svg
	draw_go
	in_browser <<-'END'
		import xml.etree.ElementTree as xml
		for path in "graph.svg", "diff.svg", "chart.svg":
		    still = [frame for frame in xml.parse(path).find(".//*[@id='frames']") if float(frame[1].get("width")) > 40]
		    page = Page(path, 1200, 900)
		    drawn = page.frames()
		    assert len(still) > 2
		    for title, rect, _ in still[:12]:
		        x, width = float(rect.get("x")), float(rect.get("width"))
		        rise = float(still[0][1].get("y")) - float(rect.get("y"))
		        # A scroll bar takes some of the width.
		        (box,) = (box for box in drawn if abs(box.left - x) < 13 and abs(box.width - width) < 13 and drawn[0].top - box.top == rise)
		        channels = zip(bytes.fromhex(rect.get("fill")[1:]), re.findall(r"\d+", box.fill))
		        assert all(abs(a - int(b)) <= 1 for a, b in channels), (title.text, box)
		        page.point((box.left + 20, box.top + 8))
		        name, total, *_ = (line.text for line in page.boxes("#tip div"))
		        amount, percent = re.match(r" \((.*?), ([\d.]+%)", title.text[len(name):]).groups()
		        assert title.text.startswith(name) and f"{amount} ({percent})" in total, (title.text, name, total)
	END
}
