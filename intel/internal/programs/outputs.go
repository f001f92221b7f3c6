package programs

import (
	"slices"
	"strings"

	"github.com/belay-hooks/belay/intel/effect"
	"github.com/belay-hooks/belay/intel/internal/args"
	"github.com/belay-hooks/belay/intel/internal/proc"
	"github.com/belay-hooks/belay/intel/internal/value"
)

// output is a file that a program changes on the way to its real job.
type output struct {
	names, valued list
	variable      string // holds more options
	when          forms
	// The file is named by one of these options, or else by these operands, unless it is always the same.
	option   list
	fixed    list
	operands operandRange
	op       effect.Op

	hit, miss string
}

type operandRange int

const (
	everyOperand operandRange = iota + 1
	lastOperand               // of at least two
	secondOperand
	laterOperands // all but the first
)

// wipes empties a folder.
const wipes effect.Op = "wipe"

var outputs = []output{
	{
		names: list{
			"gcc", "g++", "cc", "c++", "clang", "clang++", "rustc", "pandoc", "iconv", "cwebp", "dwebp", "mutool", "pg_dumpall",
		},
		valued: list{"-o", "--output"},
		option: list{"-o", "--output"}, op: effect.Overwrite,
		hit: "gcc -o /usr/bin/cc main.c", miss: "gcc -o app main.c",
	},
	{
		names: list{"go"}, valued: list{"-o"},
		when: forms{{words: steps{{"build"}}}}, option: list{"-o"}, op: effect.Overwrite,
		hit: "go build -o /usr/bin/app", miss: "go build -o bin/app",
	},
	{
		names: list{"pg_dump", "mysqldump", "mongoexport"}, valued: list{"-f", "-r", "-o", "--file", "--result-file", "--out"},
		option: list{"-f", "-r", "-o", "--file", "--result-file", "--out"}, op: effect.Overwrite,
		hit: "pg_dump -f ~/Documents/thesis.md shop", miss: "pg_dump -f /tmp/shop.sql shop",
	},
	{
		names: list{"ffmpeg"},
		when:  forms{{without: list{"-n"}}}, operands: lastOperand, op: effect.Overwrite,
		hit: "ffmpeg -y -i a.png ~/Pictures/trip.jpg", miss: "ffmpeg -n -i a.png ~/Pictures/trip.jpg",
	},
	{
		names: list{"convert", "magick", "sox", "qpdf", "pdfunite", "pdftotext"},
		when:  forms{{without: list{"--replace-input"}}}, operands: lastOperand, op: effect.Overwrite,
		hit: "convert a.png ~/Pictures/trip.jpg", miss: "convert ~/Pictures/trip.jpg a.png",
	},
	{
		names: list{"uniq"}, valued: list{"-f", "-s", "-w"},
		operands: lastOperand, op: effect.Overwrite,
		hit: "uniq a.txt ~/Documents/thesis.md", miss: "uniq ~/Documents/thesis.md",
	},
	{
		names: list{"mogrify"}, valued: list{"-resize", "-quality", "-crop", "-rotate", "-thumbnail", "-geometry"},
		when: forms{{without: list{"-path", "-format"}}}, operands: everyOperand, op: effect.Edit,
		hit: "mogrify -resize 50% ~/Pictures/trip.jpg", miss: "mogrify -path /tmp -resize 50% ~/Pictures/trip.jpg",
	},
	{
		names: list{"exiftool"},
		when:  forms{{with: list{"-overwrite_original", "-overwrite_original_in_place"}}}, operands: everyOperand, op: effect.Edit,
		hit: "exiftool -all= -overwrite_original ~/Pictures", miss: "exiftool ~/Pictures",
	},
	{
		names:  list{"jpegoptim", "optipng", "oxipng", "dos2unix", "unix2dos", "strip", "fallocate"},
		valued: list{"-l", "-m", "-o", "-d"},
		when:   forms{{without: list{"-n", "-d", "--dest", "--out"}}}, operands: everyOperand, op: effect.Edit,
		hit: "jpegoptim ~/Pictures/trip.jpg", miss: "jpegoptim -n ~/Pictures/trip.jpg",
	},
	{
		names: list{"sips"}, valued: list{"-Z", "-s", "-r"},
		when: forms{{with: list{"-Z", "-z", "-s", "-r", "-c"}, without: list{"--out", "-o"}}}, operands: lastOperand, op: effect.Edit,
		hit: "sips -Z 100 ~/Pictures/trip.jpg ~/Pictures/trip.jpg", miss: "sips -Z 100 ~/Pictures/trip.jpg --out /tmp/a.jpg",
	},
	{
		names: list{"rename", "prename", "perl-rename"},
		when:  forms{{without: list{"-n"}}}, operands: laterOperands, op: effect.Edit,
		hit: "rename s/a/b/ ~/Documents/*", miss: "rename -n s/a/b/ ~/Documents/*",
	},
	{
		names: list{"fdupes", "jdupes", "fclones"},
		when:  forms{{with: list{"-d", "--delete"}}}, operands: everyOperand, op: wipes,
		hit: "fdupes -rdN ~/Pictures", miss: "fdupes -r ~/Pictures",
	},
	{
		names: list{"tmpwatch", "tmpreaper"},
		when:  forms{{without: list{"-t", "--test"}}}, operands: laterOperands, op: wipes,
		hit: "tmpwatch 1d ~/Documents", miss: "tmpwatch --test 1d ~/Documents",
	},
	{
		names: list{"virtualenv", "venv"}, valued: list{"-p", "--python", "--prompt"},
		when: forms{{with: list{"--clear"}}}, operands: everyOperand, op: wipes,
		hit: "python -m venv --clear src", miss: "python -m venv --clear .venv",
	},
	{
		names: list{"uv"}, valued: list{"-p", "--python", "--prompt"},
		when: forms{{words: steps{{"venv"}}, with: list{"--clear", "-c"}}}, operands: laterOperands, op: wipes,
		hit: "uv venv --clear src", miss: "uv venv --clear .venv",
	},
	{
		names: list{"cargo"}, valued: list{"--target-dir"},
		when: forms{{words: steps{{"clean"}}}}, option: list{"--target-dir"}, op: wipes,
		hit: "cargo clean --target-dir src", miss: "cargo clean --target-dir target",
	},
	{
		names: list{"vite"}, valued: list{"--outDir"},
		when: forms{{with: list{"--emptyOutDir"}}}, option: list{"--outDir"}, op: wipes,
		hit: "vite build --emptyOutDir --outDir src", miss: "vite build --emptyOutDir --outDir dist",
	},
	{
		names: list{"hugo"}, valued: list{"-d", "--destination"},
		when: forms{{with: list{"--cleanDestinationDir"}}}, option: list{"-d", "--destination"}, op: wipes,
		hit: "hugo --cleanDestinationDir -d notes", miss: "hugo --cleanDestinationDir -d dist",
	},
	{
		names: list{"jekyll", "mkdocs"}, valued: list{"-d", "--destination", "--site-dir"},
		when: forms{{words: steps{{"build"}}}}, option: list{"-d", "--destination", "--site-dir"}, op: wipes,
		hit: "mkdocs build -d notes", miss: "mkdocs build -d build",
	},
	{
		names: list{"pytest", "py.test"}, valued: list{"--basetemp"}, variable: "PYTEST_ADDOPTS",
		option: list{"--basetemp"}, op: wipes,
		hit: "pytest --basetemp=src", miss: "pytest --basetemp=/tmp/pt",
	},
	{
		names: list{"playwright"}, valued: list{"--output"},
		when: forms{{words: steps{{"test"}}}}, option: list{"--output"}, op: wipes,
		hit: "playwright test --output notes", miss: "playwright test --output build/e2e",
	},
	{
		names:  list{"webpack", "webpack-cli", "babel", "tsup", "tsdown", "zola"},
		valued: list{"-o", "-d", "--output-path", "--out-dir", "--output-dir"},
		when:   forms{{with: list{"--output-clean", "--delete-dir-on-start", "--clean", "--force"}}},
		option: list{"-o", "-d", "--output-path", "--out-dir", "--output-dir"}, op: wipes,
		hit: "tsup --clean -d src", miss: "tsup --clean -d dist",
	},
	{
		names:  list{"astro", "docusaurus", "storybook", "mdbook", "ng", "vue-cli-service"},
		valued: list{"-o", "-d", "--outDir", "--out-dir", "--output-dir", "--dest-dir", "--output-path", "--dest"},
		when:   forms{{words: steps{{"build"}}}},
		option: list{"-o", "-d", "--outDir", "--out-dir", "--output-dir", "--dest-dir", "--output-path", "--dest"}, op: wipes,
		hit: "storybook build -o notes", miss: "storybook build -o dist",
	},
	{
		names: list{"typedoc"}, valued: list{"--out"},
		option: list{"--out"}, op: wipes,
		hit: "typedoc --out notes", miss: "typedoc --out build/api",
	},
	{
		names: list{"conda", "mamba", "micromamba"}, valued: list{"-p", "--prefix"},
		when: forms{
			{words: steps{{"env"}, {"remove", "uninstall"}}, without: list{"-d"}},
			{words: steps{{"remove", "uninstall"}}, with: list{"-a", "--all"}, without: list{"-d"}},
		},
		option: list{"-p", "--prefix"}, op: wipes,
		hit: "conda env remove -p ~/envs/research", miss: "conda env remove -p /tmp/try",
	},
	{
		names: list{"expo", "expo-cli"},
		when:  forms{{words: steps{{"prebuild"}}, with: list{"--clean"}}}, fixed: list{"ios", "android"}, op: wipes,
		hit: "cd ~/Documents && expo prebuild --clean", miss: "expo prebuild --clean",
	},
	{
		names: list{"sphinx-build"},
		when:  forms{{words: steps{{"clean"}}, with: list{"-M"}}}, operands: lastOperand, op: wipes,
		hit: "sphinx-build -M clean docs notes", miss: "sphinx-build -M clean docs build",
	},
	{
		names: list{"next", "expo", "ember"}, valued: list{"-o", "--outdir", "--output-dir", "--output-path"},
		when: forms{{words: steps{{"export", "build"}}}}, option: list{"-o", "--outdir", "--output-dir", "--output-path"}, op: wipes,
		hit: "next export -o notes", miss: "next export -o dist",
	},
	{
		names: list{"aws"}, valued: list{"--profile"},
		when:  forms{{words: steps{{"configure"}, {"set"}, {"aws_secret_access_key", "aws_access_key_id"}}, without: list{"--profile"}}},
		fixed: list{"~/.aws/credentials"}, op: effect.Edit,
		hit: "aws configure set aws_access_key_id test", miss: "aws configure set aws_access_key_id test --profile local",
	},
	{
		names:  list{"vitest", "nyc", "c8"},
		valued: list{"--coverage.reportsDirectory", "--temp-dir", "--temp-directory"},
		option: list{"--coverage.reportsDirectory", "--temp-dir", "--temp-directory"}, op: wipes,
		hit: "vitest --coverage.reportsDirectory src", miss: "vitest --coverage.reportsDirectory coverage",
	},
	{
		names: list{"meson"},
		when:  forms{{words: steps{{"setup"}}, with: list{"--wipe"}}}, operands: secondOperand, op: wipes,
		hit: "meson setup --wipe src", miss: "meson setup --wipe build src",
	},
}

func applyOutputs(p *proc.Proc) {
	for i := range outputs {
		o := &outputs[i]
		if !slices.Contains(o.names, p.Name) {
			continue
		}
		line := styleOf(p.Name).Parse(slices.Concat(o.optionsFromEnvironment(p), p.Args), spaced(o.valued))
		if !o.when.admit(line) || isDryRun(line) {
			continue
		}
		for _, word := range o.targets(line) {
			if inHome, ok := strings.CutPrefix(word, "~/"); ok && o.fixed != nil {
				word = p.Getenv("HOME") + "/" + inHome
			}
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

func (o *output) targets(line args.Line) []string {
	switch o.operands {
	case everyOperand:
		return line.Operands
	case secondOperand:
		return []string{line.Operand(1)}
	case laterOperands:
		return line.From(1)
	case lastOperand:
		return line.From(max(1, len(line.Operands)-1))
	}
	return append(line.Values(spaced(o.option)), o.fixed...)
}

func (o *output) optionsFromEnvironment(p *proc.Proc) []string {
	if o.variable == "" {
		return nil
	}
	return strings.Fields(p.Assigned(o.variable))
}
