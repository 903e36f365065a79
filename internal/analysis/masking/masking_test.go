package masking_test

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/jfrscope/jfrscope/internal/analysis"
	"github.com/jfrscope/jfrscope/internal/analysis/analysistest"
	"github.com/jfrscope/jfrscope/internal/analysis/store"
	"github.com/jfrscope/jfrscope/internal/jfrwrite"
	"github.com/jfrscope/jfrscope/internal/protocol"
	"github.com/jfrscope/jfrscope/internal/secret"
)

const withQuotes = `S3"a\b`

// open returns a session on a recording in which every secret, and nothing else, starts with S3.
func open(t *testing.T) *analysis.Session {
	c := jfrwrite.New()
	c.DeclareJava()
	c.DeclareEvent("app.Login", "String user", "String password")
	c.DeclareEvent("jdk.InitialSystemProperty", "String key", "String value")
	c.DeclareEvent("jdk.ThreadDump", "String result")
	c.Event("app.Login", 0, "ann", withQuotes)
	c.Event("app.Login", 0, "bob", "S3b")
	c.Event("app.Login", 0, "bob", "S3b")
	for _, property := range [][2]string{
		{"jwt.signingKey", "S3c"}, {"dbPass", "S3-long-one"}, {"spring.application.json", `{"db":{"password":"S3d"}}`}, {"user.dir", "/srv"},
	} {
		c.Event("jdk.InitialSystemProperty", 0, property[0], property[1])
	}
	c.Event("jdk.ThreadDump", 0, `"poll amqp://shop:S3e@mq" #1, "refused S3-long-one" #2`)
	c.Sample(0, "fetch ?token=S3f", "Shop.run")
	session := analysis.NewSession()
	if _, err := session.Open(t.Context(), protocol.Current, analysistest.Files(c.Bytes()), store.Options{}); err != nil {
		t.Fatal(err)
	}
	return session
}

// ask asks as the page does.
func ask[A any](t *testing.T, session *analysis.Session, question protocol.Question[A]) (answer A) {
	t.Helper()
	data, err := session.Answer(t.Context(), protocol.NewRequest(question))
	if err == nil {
		err = protocol.Unmarshal(data, &answer)
	}
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

func TestNoAnswerToThePageHoldsASecret(t *testing.T) {
	session := open(t)
	answers := map[string]any{
		"the properties": ask(t, session, protocol.PanelQuestion{ID: "system-properties"}),
		"groups by key":  ask(t, session, protocol.Aggregate{Events: []string{"jdk.InitialSystemProperty"}, GroupBy: []string{"key", "value"}}),
		"groups":         ask(t, session, protocol.Aggregate{Events: []string{"app.Login"}, GroupBy: []string{"password"}}),
	}
	for _, eventType := range []string{"app.Login", "jdk.InitialSystemProperty", "jdk.ThreadDump", "jdk.ExecutionSample"} {
		list := ask(t, session, protocol.ListEvents{Type: eventType, Count: 10})
		answers[eventType] = list
		answers["details of "+eventType] = ask(t, session, protocol.InspectEvent{Ref: list.Refs[0]})
		answers["text of "+eventType] = ask(t, session, protocol.PrintEvent{Ref: list.Refs[0]})
		answers["JSON of "+eventType] = ask(t, session, protocol.PrintEvent{Ref: list.Refs[0], JSON: true})
	}
	for what, answer := range answers {
		text := fmt.Sprint(answer)
		if shown := regexp.MustCompile(`S3[\w"-]+`).FindAllString(text, -1); shown != nil || !strings.Contains(text, secret.Masked) {
			t.Errorf("%s show %q, or mask nothing", what, shown)
		}
	}
	if text := fmt.Sprint(answers["the properties"]); !strings.Contains(text, "/srv") || !strings.Contains(text, `{"db":{"password":"`) {
		t.Errorf("harmless text is masked: %s", text)
	}
}

func TestAMarkStandsForItsSecretInLaterQuestions(t *testing.T) {
	session := open(t)
	groups := ask(t, session, protocol.Aggregate{Events: []string{"app.Login"}, GroupBy: []string{"password"}})
	for i, want := range []string{"S3b", withQuotes} {
		group := groups.Rows[i]
		_, number, _, _ := secret.CutMark(group.Values[0].Text)
		if got := ask(t, session, protocol.RevealSecret{Number: number}).Text; got != want {
			t.Errorf("revealed %q, want %q", got, want)
		}
		for _, where := range []string{group.Where, protocol.Equals(groups.Columns[0], group.Values[0])} {
			selection := protocol.Selection{Where: where}
			if got := ask(t, session, protocol.ListEvents{Type: "app.Login", Selection: selection}).Total; got != 2-i {
				t.Errorf("the filter for %s keeps %d events", want, got)
			}
			var file bytes.Buffer
			err := session.Export(t.Context(), protocol.Export{Format: "csv", Events: []string{"app.Login"}, Selection: selection}, &file)
			if rows := strings.Count(file.String(), "S3"); err != nil || rows != 2-i {
				t.Errorf("its export has %d rows, %v", rows, err)
			}
		}
	}
	list, err := analysis.Ask(t.Context(), session, protocol.ListEvents{Type: "app.Login", Count: 3})
	ask(t, session, protocol.ListEvents{Type: "app.Login", Count: 3})
	if err != nil || !strings.Contains(fmt.Sprint(list), withQuotes) {
		t.Errorf("masking changed an answer that the session keeps: %v, %v", list, err)
	}
}
