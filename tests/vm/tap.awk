# SPDX-License-Identifier: GPL-2.0
# Counts the test cases in the (K)TAP output of one program. Prints one line for
# it, then the output of what failed, and appends "passed failed skipped" to the
# file totals. The other variables are:
#   name, seconds  what the program is called, and how long it took
#   trouble        what was wrong with the way that it ended, if anything
#   lost           a failure that counts whatever the test cases said
#   may_skip       it ended by skipping, and so needs no plan

function fail(why) {
	failed++
	failures = failures output "    not ok: " why "\n"
}

BEGIN {
	passed = failed = skipped = 0
	plan = -1
}

{
	output = output "    " $0 "\n"
}

# cmocka prints a plan for each group.
/^1\.\.[0-9]+/ {
	plan = (plan < 0 ? 0 : plan) + substr($0, 4)
}

/^not ok( |$)/ {
	failed++
	failures = failures output
	output = ""
}

/^ok( |$)/ {
	if (toupper($0) ~ /# SKIP/)
		skipped++
	else
		passed++
	output = ""
}

END {
	ran = passed + failed + skipped
	if (may_skip && plan < 0)
		plan = 0

	if (lost)
		fail(lost)
	else if (plan >= 0 && plan != ran)
		fail("planned " plan " tests, ran " ran (trouble ? "; " trouble : ""))
	else if (trouble && !failed)
		fail(trouble)
	else if (plan < 0)
		fail("no plan" (trouble ? "; " trouble : ""))
	else if (!ran)
		skipped++

	printf "%s %s: %d passed, %d failed%s (%d s)\n%s", failed ? "FAIL" : "ok  ", name, passed,
	       failed, skipped ? ", " skipped " skipped" : "", seconds, failures
	print passed, failed, skipped >> totals
}
