#!/usr/bin/env bats
# Searching a flame graph.

load browser

@test 'search counts recursion once, and minds case only if asked' {
	draw_small
	in_browser <<-'END'
		for typed, said in [
		    ("parse", "2 frames: 40 samples (40.00%)"),
		    (" save ", "1 frame: 25 samples (25.00%)"),
		    ("Idle", "No match"),
		    ("all", "No match"),
		]:
		    page.type("/" + typed)
		    same(page.text("matched"), said)
		    page.type(ESCAPE)
		    same(page.text("matched"), "")
		page.click("load")
		same(page.search("parse"), "2 frames: 40 samples (40.00%), 80.00% of the zoomed frame")
		same(page.search("main"), "1 frame: 75 samples (75.00%), 100.00% of the zoomed frame")
	END
}

@test 'a query is text unless the switch says that it is a regular expression' {
	printf '%s 10\n' 'operator[]' 'std::function<void ()>::operator()' '[unknown]' 'a.(*T).f' Main >profile
	folded2svg profile -o graph.svg
	in_browser <<-'END'
		for name in top("profile"):
		    same(page.search(name), "1 frame: 10 samples (20.00%)")
		same(page.search_all(["[kernel]", "operator*"]), ["No match"] * 2)
		same(page.search("main|unknown"), "No match. For a regular expression, switch on .*")
		page.type("r", holding=ALT)
		page.type(ENTER)
		page.navigate("refresh")
		same(page.script("return document.getElementById('regex').ariaPressed"), "true")
		same(page.search("main|unknown", is_pattern=True), "2 frames: 20 samples (40.00%)")
		same(page.search(r"^mai\S$", is_pattern=True), "1 frame: 10 samples (20.00%)")
		assert page.search("main|(x", is_pattern=True).startswith("Not a regular expression: ")
		page.click("#regex")
		assert page.text("matched").startswith("No match.")
	END
}

@test 'a pattern that would never end leaves the page working' {
	printf '%s 1\n' "$(printf 'github/%.0s' {1..8})com.run" a/b.Main | folded2svg -o graph.svg
	in_browser <<-'END'
		page.click("#regex")
		page.type(r"(\w+/?)+\.Main$")
		page.click("a/b.Main")
		same(page.widths()["a/b.Main"], 1000)
		# WebKit gives up on such a name by itself.
		assert re.match("The pattern takes too long|1 frame", page.search(r"(\w+/?)+\.Main$", is_pattern=True))
		assert page.search("run$", is_pattern=True).startswith("1 frame: 1 samples (50.00%)")
	END
}

@test 'patterns work in a sandboxed frame' {
	draw_small
	echo '<iframe sandbox="allow-scripts" src="graph.svg" width="900" height="600"></iframe>' >framed.html
	in_browser <<-'END'
		page = Page("framed.html")
		page.call("/frame", {"id": 0})
		same(page.search("save|idle", is_pattern=True), "2 frames: 50 samples (50.00%)")
	END
}

@test 'among callers or callees, a search says so, and what the whole profile has' {
	draw_small
	in_browser <<-'END'
		page.open_at("callees=.load")
		same(page.search("save"), "No match among these callees. Whole profile: 25 samples (25.00%)")
		same(page.search("e"), "2 frames among these callees: 40 samples (40.00%). Whole profile: 90 samples (90.00%)")
	END
}

@test 'the next match is the next from where the user is' {
	for i in {1..9}; do printf 'request%s;%s\n' "$i" 'read 100' "$i" "query $i" "$i" 'render 100'; done >profile
	folded2svg --flamechart profile -o graph.svg
	folded2svg profile -o merged.svg
	in_browser <<-'END'
		def totals(path, keys):
		    page = Page(path)
		    page.open_at("zoom=.request5")
		    page.search("query")
		    page.click("#summary")
		    return [page.type(key) or int(page.chosen()[1].split()[1]) for key in keys]
		same(totals("graph.svg", "nnNN"), [5, 6, 5, 4])
		same(totals("graph.svg", "N"), [4])
		same(totals("merged.svg", "nnn"), [5, 9, 8])
	END
}

@test 'matches are stepped through, widest first, and show however narrow or deep' {
	{
		printf 'a;hit 2\nb;c;hit 3\nwide 10000000\n'
		printf 'z;%.0s' {1..200} && echo 'hit 1'
	} | folded2svg -o graph.svg
	in_browser <<-'END'
		before = page.pixels("canvas")
		same(page.search("hit"), "3 frames: 6 samples (0.00%)")
		marked = [count for colour, count in page.pixels("canvas").items() if colour.endswith("ff") and colour not in before]
		same(len(marked), 2)
		assert sum(page.pixels("ruler").values()) >= 4
		for place, total in (1, 3), (2, 2), (3, 1), (1, 3):
		    page.type(ENTER)
		    assert page.text("matched").startswith(f"{place} of 3 frames")
		    same(page.chosen()[:2], ["hit", f"Total {total} samples (0.00%)"])
		    (sight,), (cursor,) = page.boxes("#scroller"), page.boxes("#cursor")
		    assert cursor.width > 50 and sight.top <= cursor.top <= sight.top + sight.height - 17, (cursor, sight)
		page.click("#previous")
		assert page.text("matched").startswith("3 of 3")
	END
}

@test 'names stay text when drawn, found, listed and put in the address' {
	printf '%b 1\n' '</script></metadata><script>window.ran=1</script>' ']]><image onerror="window.ran=1"/>' \
		"bad\\xff'&zoom=0#%zz+\\xf0\\x9f\\x94\\xa5" '__proto__' |
		folded2svg --title '</title><script>window.ran=1</script>' --countname '"}<b>' -o graph.svg
	in_browser <<-'END'
		same(page.call("/title"), "</title><script>window.ran=1</script>")
		for name in ["</script></metadata><script>window.ran=1</script>", ']]><image onerror="window.ran=1"/>', "bad\ufffd'&zoom=0#%zz+\U0001f525", "__proto__"]:
		    same(page.search(name), '1 frame: 1 "}<b> (25.00%)')
		    page.type(ENTER)
		    page.click("#callers")
		    page.navigate("refresh")
		    same((page.chosen()[0], list(page.widths()), list(page.table("functionTable"))), (name, [name], [name]))
		    assert not re.search("[<>\"' ]", page.call("/url").partition("#")[2])
		    same(page.script("return [window.ran, document.querySelectorAll('script, image').length]"), [None, 1])
		    page.type(ESCAPE)
	END
}
