package intel_test

import (
	"context"
	"fmt"

	"github.com/belay-hooks/belay/event"
	"github.com/belay-hooks/belay/intel"
)

func ExampleAnalyze() {
	call := event.Call{
		Cwd:  "/work-example/app",
		Tool: event.Tool{Kind: event.Shell, Command: `echo "rm -rf /"; D=cache; cd .. && rm -rf "$D"`},
	}
	for _, e := range intel.Analyze(context.Background(), call, intel.Options{Home: "/home/dev"}).Effects {
		fmt.Println(e.Kind, e.Path, "by", e.Source)
	}
	// Output: delete /work-example/cache by rm -rf "$D"
}

func ExampleMask() {
	fmt.Println(intel.Mask("deploy token=s3cr3t;rm -rf build"))
	// Output: deploy token=REDACTED;rm -rf build
}
