import * as vscode from 'vscode';
import type { TranscriptPlace } from '../../service/transcript/protocol';

/** Opens a transcript at a request, a message of its live history, or a message as that request sent it. */
export async function openTranscriptAt(uri: vscode.Uri, place?: TranscriptPlace): Promise<void> {
  await vscode.commands.executeCommand('transcriptLens.open', uri, { place });
}
