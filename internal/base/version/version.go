// Package version names this build of Belay.
package version

// Number is replaced by the linker in a release build.
var Number = "0.2.0"
