package app

import "github.com/jfrscope/jfrscope/internal/protocol"

// revealSecret shows a secret wherever its mark stands, until [App.MaskSecrets].
func (a *App) revealSecret(number int) {
	AskOnce(a, protocol.RevealSecret{Number: number}, func(answer *protocol.RevealedSecret) {
		a.tree.Secrets.Revealed[number] = answer.Text
	})
}

// ShowsSecrets reports whether the user has revealed a secret.
func (a *App) ShowsSecrets() bool { return len(a.tree.Secrets.Revealed) > 0 }

// MaskSecrets masks the revealed secrets again.
func (a *App) MaskSecrets() { clear(a.tree.Secrets.Revealed) }
