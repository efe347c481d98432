package textfile

import (
	"io"
	"strings"
	"testing"
)

func TestALineMayReachTheLimitButNotPassIt(t *testing.T) {
	for text, want := range map[string]string{"AA": "", "AA\nAAAA": "", "AAA": "line 3 is longer", "AAA\n": "line 3 is longer"} {
		// Starting near the limit spares reading up to it.
		_, err := io.ReadAll(&lineLimit{r: strings.NewReader(text), ended: 2, length: MaxLine - 2})
		if (err == nil) != (want == "") || (err != nil && !strings.Contains(err.Error(), want)) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}
