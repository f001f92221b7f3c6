package programs

const release = "publish a package, which cannot be taken back"

var publishTools = []tool{
	{
		names:  list{"npm", "pnpm", "yarn", "bun", "deno", "jsr", "lerna", "changeset", "vsce", "ovsx"},
		valued: list{"-w", "-F", "-C", "--tag", "--access", "--otp", "--registry", "--workspace", "--filter", "--prefix"}, lax: true,
		verbs: []verb{{
			when: forms{{words: steps{{"publish"}}}, {words: steps{{"npm"}, {"publish"}}}},
			does: publishes, detail: release,
			hit: "npm publish", miss: "npm publish --dry-run",
		}, {
			when: forms{
				{words: steps{{"unpublish", "deprecate"}}},
				{words: steps{{"owner", "dist-tag", "access"}, {"rm", "remove", "revoke"}}},
			},
			does: publishes, detail: "withdraw a published package or the access to it",
			hit: "npm unpublish left@1", miss: "npm view left",
		}},
	},
	{
		names: list{"cargo"}, harmless: forms{{with: list{"-n"}}},
		valued: list{"-p", "-F", "-Z", "-j", "--package", "--features", "--registry", "--token"},
		verbs: []verb{{
			when: forms{{words: steps{{"publish"}}}, {words: steps{{"release"}}, with: list{"-x", "--execute"}}},
			does: publishes, detail: release,
			hit: "cargo publish", miss: "cargo publish -n",
		}, {
			when: forms{
				{words: steps{{"yank"}}, without: list{"--undo"}},
				{words: steps{{"owner"}}, with: list{"-r", "--remove"}},
			},
			does: publishes, detail: "withdraw a published crate",
			hit: "cargo yank --version 1.0.0", miss: "cargo yank --version 1.0.0 --undo",
		}},
	},
	{
		names: list{
			"twine", "poetry", "uv", "flit", "hatch", "pdm", "rye", "maturin", "setup.py", "anaconda", "conan", "cabal", "stack",
			"luarocks",
		},
		valued: list{"-r", "-u", "-p", "-c", "--repository", "--username", "--password", "--comment"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"publish", "upload"}}},
				{words: steps{{"sdist", "bdist_wheel"}}, later: steps{{"upload"}}},
			},
			does: publishes, detail: release,
			hit: "twine upload dist/*", miss: "twine check dist/*",
		}},
	},
	{
		names: list{"gem", "nuget", "choco"},
		verbs: []verb{{
			when: forms{{words: steps{{"push"}}}},
			does: publishes, detail: release,
			hit: "gem push app.gem", miss: "gem build app.gemspec",
		}, {
			when: forms{{words: steps{{"yank", "delete"}}}},
			does: publishes, detail: "withdraw a published package",
			hit: "gem yank app -v 1", miss: "gem info app",
		}},
	},
	{
		names: list{"dotnet"},
		verbs: []verb{{
			when: forms{{words: steps{{"nuget"}, {"push", "delete"}}}},
			does: publishes, detail: "change a package on NuGet",
			hit: "dotnet nuget push app.nupkg", miss: "dotnet pack",
		}},
	},
	{
		names:    list{"mvn", "mvnw", "gradle", "gradlew", "sbt", "lein"},
		valued:   list{"-D", "-P", "-p", "-x", "-f", "-s", "-T", "-pl", "--task", "--tests", "--exclude-task"},
		harmless: forms{{with: list{"-m"}}},
		verbs: []verb{{
			when: forms{
				{
					later: steps{
						{
							"deploy", "release:perform", "publish", "*:publish", "*publishTo*", "*publishSigned", "*publishPlugins",
							"*publish*Repository", "*ReleaseSonatype*", "sonatype*Release", "ci-release",
						},
					},
					except: list{"*ToMavenLocal", "*ToMavenLocalRepository"},
				},
			},
			does: publishes, detail: release,
			hit: "./gradlew publishToMavenLocal publish", miss: "./gradlew publishToMavenLocal",
		}},
	},
	{
		names: list{
			"ansible-galaxy", "rebar3", "swift", "nimble", "raco", "dub", "opam", "wasm-pack", "spago", "elm", "pdk", "buf", "bsr",
			"cpan-upload", "dput", "gleam",
		},
		verbs: []verb{{
			when: forms{{words: steps{{"publish"}}}, {words: steps{{"collection", "hex", "package-registry"}, {"publish"}}}},
			does: publishes, detail: release,
			hit: "gleam publish", miss: "gleam build",
		}},
	},
	{
		names: list{"mike", "gh-pages"},
		verbs: []verb{{
			when: forms{{words: steps{{"deploy", "delete"}}, with: list{"-p", "--push"}}, {with: list{"-d", "--dist"}}},
			does: publishes, detail: "publish a site",
			hit: "mike deploy --push 1.0", miss: "mike deploy 1.0",
		}},
	},
	{
		names: list{"pod"},
		verbs: []verb{{
			when: forms{{words: steps{{"trunk"}, {"push", "delete", "deprecate"}}}},
			does: publishes, detail: "change a published pod",
			hit: "pod trunk push", miss: "pod install",
		}},
	},
	{
		names: list{"dart", "flutter"}, harmless: forms{{with: list{"-n"}}},
		verbs: []verb{{
			when: forms{{words: steps{{"pub"}, {"publish"}}}},
			does: publishes, detail: release,
			hit: "dart pub publish", miss: "dart pub publish -n",
		}},
	},
	{
		names: list{"goreleaser"}, harmless: forms{{with: list{"--snapshot"}}},
		verbs: []verb{{
			when: forms{{words: steps{{"release"}}}},
			does: publishes, detail: release,
			hit: "goreleaser release", miss: "goreleaser release --snapshot",
		}},
	},
	{
		names: list{"semantic-release", "release-it", "np"}, harmless: forms{{with: list{"-d", "--preview"}}},
		verbs: []verb{{
			does: publishes, detail: release,
			hit: "semantic-release", miss: "semantic-release -d",
		}},
	},
	{
		names: list{"eas", "eas-cli", "fastlane", "snapcraft"},
		verbs: []verb{{
			when: forms{{words: steps{{"submit", "deliver", "supply", "upload", "release"}}}},
			does: publishes, detail: "submit an app to a store",
			hit: "eas submit", miss: "eas build",
		}},
	},
}
