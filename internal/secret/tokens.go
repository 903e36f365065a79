package secret

import (
	"regexp"
	"strings"
)

// tokens has the credentials that are known by their own shape. Each is a prefix that its issuer
// documents, and the least that follows it. A token runs on to the end of its word.
func tokens() []rule {
	const (
		base62 = `[A-Za-z0-9]`
		hex    = `[0-9a-f]`
	)
	return []rule{
		token("AKIA ASIA ABIA ACCA", `[A-Z0-9]{16}`),                                   // AWS
		token("ABSK AKCp cmVmd LTAI ATATT3 ATBB dt0c01.", `[\w+/]{20}`),                // Bedrock, Artifactory, Alibaba, Atlassian, Dynatrace
		token("AIza ya29. GOCSPX-", `[\w-]{24}`),                                       // Google
		token("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", `\w{16}`),                        // GitHub
		token("glpat- gldt- glrt- glptt- glcbt- gloas- GR1348941", `[\w-]{16}`),        // GitLab
		token("xoxa- xoxb- xoxe- xoxo- xoxp- xoxr- xoxs- xapp-", `[\w-]{10}`),          // Slack
		token("sk_live_ sk_test_ rk_live_ rk_test_ whsec_", base62+`{10}`),             // Stripe
		token("sq0atp- sq0csp- shpat_ shpss_ shpca_ shppa_", `[\w-]{20}`),              // Square, Shopify
		token("sk- pypi- PMAK- NRAK- NRII- xkeysib-", `[\w-]{17}`),                     // OpenAI, Anthropic, PyPI, Postman, New Relic, Brevo
		token("npm_ hf_ squ_ sqp_ sqa_ lin_api_ AVNS_", base62+`{19}`),                 // npm, Hugging Face, SonarQube, Linear, Aiven
		token("hvs. hvb. dp.pt. dp.st. dckr_pat_ pscale_pw_ pscale_tkn_", `[\w-]{24}`), // Vault, Doppler, Docker, PlanetScale
		token("glc_ glsa_ sntrys_ sntryu_ ops_eyJ sha256~", `[\w+/-]{32}`),             // Grafana, Sentry, 1Password, OpenShift
		token("dop_v1_ doo_v1_ dor_v1_ dapi key- pul- SK", hex+`{32}`),                 // DigitalOcean, Databricks, Mailgun, Pulumi, Twilio
		token("SG.", `[\w-]{16,}\.[\w-]{16}`),                                          // SendGrid
		token("AGE-SECRET-KEY-1", `[A-Z0-9]{20}`),
		token("eyJ", `[\w-]{17}`), // a JSON Web Token
		{hints: "$2a$ $2b$ $2y$ $argon2", find: matching(`(\$(?:2[aby]|argon2\w*)\$[\w$./+=,]{40,})`)},
		{hints: "hooks.slack.com", find: matching(`hooks\.slack\.com/\w+/([\w/]{20,})`)},
		{hints: "/api/webhooks/", find: matching(`/api/webhooks/\d+/([\w-]{40,})`)},
		{hints: ".webhook.office.com", find: matching(`\.webhook\.office\.com/\w+/([\w@/-]{40,})`)},
		{hints: "api.telegram.org", find: matching(`api\.telegram\.org/bot(\d+:[\w-]{30,})`)},
	}
}

func token(prefixes, least string) rule {
	alternatives := strings.ReplaceAll(regexp.QuoteMeta(prefixes), " ", "|")
	find := matching(`((?:` + alternatives + `)` + least + `(?:[\w+/=.~-]*[\w+/=~-])?)`)
	const shortest = 14
	return rule{hints: strings.ToLower(prefixes), wordStart: true, find: func(text string, at int) (Span, int) {
		// Most hints are the start of an ordinary word, and a regular expression is slow to say so.
		if len(text)-at < shortest || strings.ContainsAny(text[at:at+shortest], " (:") {
			return Span{}, at
		}
		return find(text, at)
	}}
}
