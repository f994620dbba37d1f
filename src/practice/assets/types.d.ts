/**
 * The board that the server sent, in the real site's encoding. An inline script in page.html sets
 * it.
 */
declare const task: string;
