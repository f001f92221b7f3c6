package hook

import (
	"bytes"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/belay-hooks/belay/internal/base/fields"
	"github.com/belay-hooks/belay/internal/base/files"
)

var builtPosttool = flag.String("posttool", "", "measure the cost of masking with this program")

// maskBench is a project of 200 folders with a .env, whose user has two credential files.
type maskBench struct {
	*testing.B
	home, project string
}

func newMaskBench(b *testing.B) maskBench {
	if *builtPosttool == "" {
		b.Skip("needs a build: make measure-masking")
	}
	home := b.TempDir()
	m := maskBench{b, home, filepath.Join(home, "shop")}
	contents := map[string]string{
		"shop/.env":        "PORT=3000\nAPI_KEY=Zq8vK2mXw7" + "Lp4RtY9bNc\nDATABASE_URL=postgres://shop:" + "Tr0ub4dor-3x@db/shop\n",
		".aws/credentials": "[default]\naws_secret_access_key = u7Hd3Rk9Wm2Xb5Tq8Ls4" + "k3Jd8sLq0Zx7Vb2Nm5Rt\n",
		".npmrc":           "//registry.shop.io/:_authToken=" + "9Wy4Hc6Fg1Pa8Ue3\n",
	}
	for i := range 200 {
		contents["shop/"+strconv.Itoa(i)+"/main.go"] = ""
	}
	for name, content := range contents {
		if err := files.Write(filepath.Join(home, name), []byte(content), 0o600); err != nil {
			b.Fatal(err)
		}
	}
	return m
}

func (m maskBench) result(output string) []byte {
	return []byte(`{"hook_event_name": "PostToolUse", "session_id": "s", "tool_name": "Bash", "tool_input": {"command": "ls"}, "cwd": ` +
		string(fields.JSON(m.project)) + `, "tool_response": {"stdout": ` + string(fields.JSON(output)) + "}}")
}

// run times the whole program on a result that is clean.
func (m maskBench) run(payload []byte, masking bool) time.Duration {
	program := exec.Command(*builtPosttool)
	program.Env = []string{"HOME=" + m.home, "USERPROFILE=" + m.home, "BELAY_MASKING_ENABLED=" + strconv.FormatBool(masking)}
	program.Stdin = bytes.NewReader(payload)
	start := time.Now()
	if said, err := program.CombinedOutput(); err != nil || len(said) > 0 {
		m.Fatalf("%v: %.200s", err, said)
	}
	return time.Since(start)
}

// compare runs the program with and without masking in turn, and gives the two medians.
func (m maskBench) compare(output string) (with, without time.Duration) {
	payload := m.result(output)
	var on, off []time.Duration
	for m.Loop() {
		on, off = append(on, m.run(payload, true)), append(off, m.run(payload, false))
	}
	slices.Sort(on)
	slices.Sort(off)
	m.ReportMetric(float64(on[len(on)/2]), "ns/op")
	return on[len(on)/2], off[len(off)/2]
}

func BenchmarkMaskingSmallResult(b *testing.B) {
	for name, line := range map[string]string{
		"plain":           "3f9a2c7 2026-01-02T10:00:00Z Count the items in the cart\n",
		"random-in-parts": "removed /tmp/build-k3Jd8sLq0Zx7/cart.o\n",
	} {
		b.Run(name, func(b *testing.B) {
			with, without := newMaskBench(b).compare(strings.Repeat(line, 10))
			b.ReportMetric(100*float64(with-without)/float64(without), "%more")
		})
	}
}

func BenchmarkMaskingLargeResult(b *testing.B) {
	source, err := os.ReadFile("process.go")
	if err != nil {
		b.Fatal(err)
	}
	for _, megabytes := range []int{5, 50} {
		b.Run(strconv.Itoa(megabytes)+"MB", func(b *testing.B) {
			with, _ := newMaskBench(b).compare(strings.Repeat(string(source), megabytes*1e6/len(source)))
			b.ReportMetric(float64(megabytes)/with.Seconds(), "MB/s")
		})
	}
}
