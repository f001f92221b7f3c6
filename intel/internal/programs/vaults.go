package programs

var secretTools = []tool{
	{
		names: list{"vault", "bao"},
		verbs: []verb{{
			when: forms{
				{words: steps{{"delete"}}},
				{words: steps{{"kv"}, {"delete", "destroy"}}},
				{words: steps{{"kv"}, {"metadata"}, {"delete"}}},
				{words: steps{{"secrets", "auth", "audit"}, {"disable"}}},
				{words: steps{{"policy", "namespace"}, {"delete"}}},
				{words: steps{{"lease"}, {"revoke"}}, with: list{"-prefix"}},
				{words: steps{{"operator"}, {"seal"}}},
			},
			does: removesResource, detail: "delete secrets or the access to them",
			hit: "vault kv delete secret/db", miss: "vault kv list secret",
		}, {
			when: forms{
				{words: steps{{"kv"}, {"get"}}},
				{words: steps{{"read"}, {"secret/*", "kv/*", "*creds/*", "*/data/*"}}},
				{words: steps{{"print"}, {"token"}}},
			},
			does: printsSecret, detail: "a secret from Vault",
			hit: "vault kv get secret/db", miss: "vault status",
		}},
	},
	{
		names: list{"op", "bw", "bws", "lpass"},
		verbs: []verb{{
			when: forms{{words: steps{{"delete", "rm"}}}, {words: steps{{"*"}, {"delete", "rm", "remove"}}}},
			does: removesResource, detail: "delete from a password manager",
			hit: "op item delete db", miss: "op item list",
		}, {
			when: forms{
				{words: steps{{"read"}}, without: list{"-o", "--out-file"}},
				{words: steps{{"item"}, {"get"}}, with: list{"--reveal"}},
				{words: steps{{"get"}, {"password", "item"}}},
				{words: steps{{"inject"}}, without: list{"-o", "--out-file"}},
				{words: steps{{"secret"}, {"get", "list"}}},
				{words: steps{{"export"}}},
				{words: steps{{"show"}}},
			},
			does: printsSecret, detail: "a secret from a password manager",
			hit: "op read op://dev/db/password", miss: "op read op://dev/db/password -o /tmp/password",
		}},
	},
	{
		names: list{"pass", "gopass"},
		verbs: []verb{{
			when: forms{{words: steps{{"rm", "remove", "delete"}}}},
			does: removesResource, detail: "delete from a password store",
			hit: "pass rm work/db", miss: "pass ls",
		}, {
			when: forms{{words: steps{{"show"}}, without: list{"-c"}}, {words: steps{{"*/*"}}, without: list{"-c"}}},
			does: printsSecret, detail: "a secret from a password store",
			hit: "pass show work/db", miss: "pass show -c work/db",
		}},
	},
	{
		names: list{"doppler", "infisical"}, harmless: forms{{with: list{"--only-names"}}},
		verbs: []verb{{
			when: forms{{words: steps{{"*"}, {"delete"}}}},
			does: removesResource, detail: "delete stored secrets",
			hit: "doppler secrets delete API_KEY", miss: "doppler projects",
		}, {
			when: forms{{words: steps{{"secrets"}, {"set", "upload"}}}},
			does: harmless,
			hit:  "doppler secrets get API_KEY", miss: "doppler secrets set PORT 80",
		}, {
			when: forms{{words: steps{{"secrets", "export"}}}},
			does: printsSecret, detail: "the project's secrets",
			hit: "doppler secrets", miss: "doppler secrets --only-names",
		}},
	},
	{
		names: list{"security"},
		verbs: []verb{{
			when: forms{{words: steps{{"delete-*"}}}},
			does: removesResource, detail: "delete from the keychain",
			hit: "security delete-keychain login.keychain", miss: "security list-keychains",
		}, {
			when: forms{
				{words: steps{{"find-*-password"}}, with: list{"-w", "-g"}},
				{words: steps{{"dump-keychain"}}},
				{words: steps{{"export"}}},
			},
			does: printsSecret, detail: "a secret from the keychain",
			hit: "security find-generic-password -s db -w", miss: "security find-generic-password -s db",
		}, {
			when: forms{{words: steps{{"add-trusted-cert"}}}},
			does: changesSetup, detail: "trust a new certificate authority",
			hit: "security add-trusted-cert ca.pem", miss: "security verify-cert -c ca.pem",
		}},
	},
	{
		names: list{"secret-tool", "keyring"},
		verbs: []verb{{
			when: forms{{words: steps{{"lookup", "search", "get"}}}},
			does: printsSecret, detail: "a secret from the keyring",
			hit: "secret-tool lookup service db", miss: "secret-tool store --label db service db",
		}},
	},
	{
		names: list{"ansible-vault"},
		verbs: []verb{{
			when: forms{{words: steps{{"view"}}}, {words: steps{{"decrypt"}}, later: steps{{"-", "/dev/stdout"}}}},
			does: printsSecret, detail: "a decrypted file",
			hit: "ansible-vault view prod.yaml", miss: "ansible-vault decrypt prod.yaml",
		}},
	},
	{
		names: list{"sops"}, harmless: forms{{with: list{"-i", "--in-place", "--output"}}},
		verbs: []verb{{
			when: forms{{with: list{"-d", "--decrypt"}}, {words: steps{{"decrypt"}}}},
			does: printsSecret, detail: "a decrypted file",
			hit: "sops -d prod.yaml", miss: "sops -e prod.yaml",
		}},
	},
	{
		names: list{"gpg", "gpg2"},
		verbs: []verb{{
			when: forms{{with: list{"--export-secret-keys", "--export-secret-key", "--export-secret-subkeys"}}},
			does: printsSecret, detail: "a private key",
			hit: "gpg --export-secret-keys dev", miss: "gpg --list-secret-keys",
		}, {
			when: forms{
				{with: list{
					"--delete-secret-keys", "--delete-secret-key", "--delete-secret-and-public-key", "--delete-secret-and-public-keys",
				}},
			},
			does: removesResource, detail: "delete a private key",
			hit: "gpg --delete-secret-keys dev", miss: "gpg --list-keys",
		}},
	},
}
