#!/usr/bin/env bats
# What a flame graph does in headless Chromium.

load ../helper

# in_browser: runs the Python on stdin with `page` open on graph.svg. Script errors fail it.
in_browser() {
	{ printf 'from page import *\nwith Page("graph.svg") as page:\n' && sed 's/^/    /'; } >steps.py
	PYTHONPATH=$ROOT/t/browser python3 -B steps.py 3>&-
}

draw() {
	printf 'main;load;parse 30\nmain;load;parse;parse 10\nmain;load 10\nmain;Save 25\nidle 25\n' |
		folded2svg --width 1020 "$@" -o graph.svg
}

@test 'a click zooms, and Escape or the button resets' {
	for option in --title=plain --inverted; do
		draw $option
		in_browser <<-'END'
			whole = page.widths()
			assert (whole["all"], whole["load"], whole["idle"]) == (1000, 500, 250), whole
			page.click("load")
			assert page.widths() == {"all": 1000, "main": 1000, "load": 1000, "parse": 200}, page.widths()
			assert page.text("details") == "load (50 samples, 50.00%)"
			page.type(ESCAPE)
			assert page.widths() == whole
			page.click("Save")
			assert "load" not in page.widths()
			page.click("reset")
			assert page.widths() == whole
		END
	done
}

@test 'search counts recursion once, minds case only if asked, and takes any text' {
	draw
	in_browser <<-'END'
		for typed, share in ("parse", "40"), ("save|idle", "50"), ("Idle", "0"), ("a(", "0"):
		    page.type("/" + typed)
		    assert page.text("matched") == f"Matched: {share}.00%", (typed, page.text("matched"))
		    page.type(ESCAPE)
		    assert page.text("matched") == ""
	END
}

@test 'names stay text when drawn, zoomed and found' {
	printf '%s 1\n' '</script><script>window.ran=1</script>' ']]><image onerror="window.ran=1"/> (1 samples, x' |
		folded2svg --title '</text><script>window.ran=1</script>' -o graph.svg
	in_browser <<-'END'
		for name in "</script><script>window.ran=1</script>", ']]><image onerror="window.ran=1"/> (1 samples, x':
		    page.click(name)
		    assert page.text("details") == name + " (1 samples, 50.00%)", page.text("details")
		    assert page.script("return [...document.querySelectorAll('#frames text')].map((t) => t.textContent)").count(name) == 1
		    page.type("/" + name[:3])
		    assert page.text("matched") == "Matched: 50.00%"
		    page.type(ESCAPE)
		assert page.script("return [window.ran, document.querySelectorAll('script, image').length]") == [None, 1]
	END
}

@test 'a vanished frame can be seen and zoomed, in light and in dark' {
	folded2svg -o graph.svg "$DATA/folded/two-columns"
	in_browser <<-'END'
		page.click("tax")
		assert page.text("details") == "tax (0 samples, 0.00%; gone, was 5)"
		papers = set()
		for scheme in "light", "dark":
		    page.use_scheme(scheme)
		    papers.add(page.script("return getComputedStyle(document.querySelector('.paper')).fill"))
		assert len(papers) == 2
	END
}
