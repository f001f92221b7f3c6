package programs

import (
	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
)

// output is a file that a program changes on the way to its real job.
type output struct {
	names  string
	valued string
	when   string // patterns: see [args.Line.Fits]
	target string // the options that name the file, or else which operands do
	op     effect.Op
}

const (
	everyOperand  = "every"
	lastOperand   = "last"  // of at least two
	laterOperands = "later" // all but the first

	// wipes empties a folder.
	wipes effect.Op = "wipe"
)

var outputs = []output{
	{"gcc g++ cc c++ clang clang++ rustc pandoc iconv cwebp dwebp mutool pg_dumpall", "-o --output", "", "-o --output", effect.Overwrite},
	{"go", "-o", "build", "-o", effect.Overwrite},
	{"pg_dump mysqldump mongoexport", "-f -r -o --file --result-file --out", "", "-f -r -o --file --result-file --out", effect.Overwrite},
	{"ffmpeg", "", "!-n", lastOperand, effect.Overwrite},
	{"convert magick sox qpdf pdfunite pdftotext", "", "!--replace-input", lastOperand, effect.Overwrite},
	{"uniq", "-f -s -w", "", lastOperand, effect.Overwrite},
	{"mogrify", "-resize -quality -crop -rotate -thumbnail -geometry", "!-path !-format", everyOperand, effect.Edit},
	{"exiftool", "", "-overwrite_original|-overwrite_original_in_place", everyOperand, effect.Edit},
	{"jpegoptim optipng oxipng dos2unix unix2dos strip fallocate", "-l -m -o -d", "!-n|-d|--dest|--out", everyOperand, effect.Edit},
	{"sips", "-Z -s -r", "-Z|-z|-s|-r|-c !--out|-o", lastOperand, effect.Edit},
	{"rename prename perl-rename", "", "!-n", laterOperands, effect.Edit},
	{"fdupes jdupes fclones", "", "-d|--delete", everyOperand, wipes},
	{"tmpwatch tmpreaper", "", "!-t|--test", laterOperands, wipes},
	{"virtualenv venv", "-p --python --prompt", "--clear", everyOperand, wipes},
	{"uv", "-p --python --prompt", "venv --clear|-c", laterOperands, wipes},
	{"cargo", "--target-dir", "clean", "--target-dir", wipes},
	{"vite", "--outDir", "--emptyOutDir", "--outDir", wipes},
	{"hugo", "-d --destination", "--cleanDestinationDir", "-d --destination", wipes},
	{"jekyll mkdocs", "-d --destination --site-dir", "build", "-d --destination --site-dir", wipes},
}

func applyOutputs(p *proc.Proc) {
	for _, o := range outputs {
		if !isNamed(o.names, p.Name) {
			continue
		}
		line := args.Parse(p.Args, o.valued)
		if !line.Fits(o.when) || line.Fits(dryRuns) {
			continue
		}
		for _, word := range o.targets(line) {
			switch {
			case o.op == wipes:
				p.Delete(word, true)
			case o.op == effect.Edit && p.IsDir(word):
				p.Write(word+"/"+value.Star, effect.Edit, value.Unknown)
			case word != "-":
				p.Write(word, o.op, value.Unknown)
			}
		}
	}
}

func (o output) targets(line args.Line) []string {
	switch o.target {
	case everyOperand:
		return line.Operands
	case laterOperands:
		return line.From(1)
	case lastOperand:
		return line.From(max(1, len(line.Operands)-1))
	}
	return line.Values(o.target)
}
