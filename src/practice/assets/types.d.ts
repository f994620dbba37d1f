/** The puzzle that the server sent, from an inline script of page.html. */
declare const task: string;
