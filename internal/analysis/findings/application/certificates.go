package application

import (
	"strings"

	"github.com/jfrscope/jfrscope/internal/analysis/findings/rule"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/units"
)

func weakCertificates(p *rule.Probe) rule.Outcome {
	const event, month = "jdk.X509Certificate", 30 * 24 * rule.Hour
	if !p.Records(event) {
		return rule.CannotTell("The recording has no "+event+".", protocol.Need{Event: event, OnRequest: true})
	}
	certificates := p.Run(rule.Ask{Events: []string{event}, GroupBy: rule.By("subject", "issuer", "algorithm", "keyType", "keyLength", "validUntil")})
	o := rule.Found(protocol.Warning, protocol.Range{}, "").Remark()
	var weak int64
	for i := range certificates.Rows {
		c := certificates.Row(i)
		algorithm, keyType, bits, until := c.Key(2).Text, c.Key(3).Text, c.Key(4).Int(), c.Key(5)
		var flaw string
		switch {
		case c.Key(0) == c.Key(1): // a root, of which a trust store has many that are old and unused
			continue
		case until.IsNumber() && until.Int() < p.Span.To:
			flaw = "had expired"
		case until.IsNumber() && until.Int() < p.Span.To+month:
			flaw = "had less than 30 days left"
		case strings.HasPrefix(algorithm, "MD") || strings.HasPrefix(algorithm, "SHA1"):
			flaw = "is signed with " + rule.Quoted(algorithm)
		case (keyType == "RSA" || keyType == "DSA") && bits < 2048 || keyType == "EC" && bits < 224:
			flaw = "has a key of only " + units.Plural(bits, "bit")
		default:
			continue
		}
		weak++
		if weak <= 3 {
			o = o.Because("%s %s.", rule.Name(c.Key(0)), flaw)
		}
	}
	if weak == 0 {
		return rule.RuledOut("None is among the %s that the JVM read while it was recorded.", units.Plural(int64(certificates.Count), "certificate"))
	}
	o.Title = "The JVM read " + units.Plural(weak, "weak or expiring certificate")
	return o.Try("Have them issued again, with SHA-256 and a key of 2,048 bits or an elliptic one.").See(rule.EventsOf("X509Certificate", "", "subject"))
}
