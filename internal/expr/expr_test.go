package expr

import (
	"slices"
	"strings"
	"testing"

	"github.com/mercer/mercer/internal/testkit"
)

var functions = []*Function{
	{Name: "plain"},
	{Name: "words", Parameters: []Parameter{{"k", Int, "3"}, {"rc", Bool, "false"}, {"file", Text, ""}}},
	{Name: "bell", Wraps: true, DefaultOperand: "plain", Parameters: []Parameter{{"sigma", Float, Auto}}},
	{Name: "about", Wraps: true, Parameters: []Parameter{{"id", Text, ""}}},
}

var canonical = map[string]string{
	" Words ( K = 5.0 , TRUE ) ":     "words(k=5,rc=true)",
	".7*plain()+3e-1*words^2":        "0.7*plain + 0.3*words(k=3,rc=false)^2",
	"((1+plain)^2)^3*(plain*plain)":  "((1 + plain)^2)^3*(plain*plain)",
	"bell":                           "bell(plain,sigma=auto)",
	"bell(0.5)":                      "bell(plain,sigma=0.5)",
	"bell(0.5*plain,sigma=2)":        "bell(0.5*plain,sigma=2)",
	"about(bell(sigma=1),sp|P1|A-2)": "about(bell(plain,sigma=1),id=sp|P1|A-2)",
	`words(file='a "b", (c).txt')`:   `words(k=3,rc=false,file="a ""b"", (c).txt")`,
	`words(file=copy (2)/m)`:         `words(k=3,rc=false,file="copy (2)/m")`,
	`words(file=C:\my files\m.txt)`:  `words(k=3,rc=false,file=C:\my files\m.txt)`,
}

func TestParseSpellsEverythingOut(t *testing.T) {
	for text, want := range canonical {
		if got := testkit.Value(Parse(text, functions)).String(); got != want {
			t.Errorf("%s gave %s, want %s", text, got, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	errs := map[string]error{"more than 1000": testkit.Err(Expand([]string{strings.Repeat("[1,2]", 11)}))}
	for want, text := range map[string]string{
		`did you mean "words"`: "wrods", `did you mean "sigma"`: "bell(sgima=1)", "there are none": "plain(k=1)",
		"given twice": "words(1,k=2)", "too many": "bell(plain,1,2)", "whole number within": "words(k=2.5)",
		"finite number": "bell(sigma=NaN)", "true or false": "words(rc=maybe)", "needs a kernel": "about(id=x)",
		"subtracted": "plain-plain", "must be positive": "0*plain", "from 1 to 64": "plain^0.5",
		"a kernel at the end": "plain+", `")" at the end`: "(plain", "nested deeper": strings.Repeat("(", 99), "longer than": strings.Repeat(" ", 1<<20),
	} {
		errs[want] = testkit.Err(Parse(text, functions))
	}
	testkit.Refusals(t, errs)
}

func TestExpand(t *testing.T) {
	got := testkit.Value(Expand([]string{"f([a(1,2), b],k=[3,4])", "f(b,k=3)", `g("[x,y]")`}))
	if want := []string{"f(a(1,2),k=3)", "f(a(1,2),k=4)", "f(b,k=3)", "f(b,k=4)", `g("[x,y]")`}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzParse(f *testing.F) {
	for text := range canonical {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = Expand([]string{text})
		n, err := Parse(text, functions)
		if err != nil {
			return
		}
		if again, err := Parse(n.String(), functions); err != nil || again.String() != n.String() {
			t.Errorf("%q prints as %q, which gives %v, %v", text, n, again, err)
		}
	})
}
