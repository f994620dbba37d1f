export const words = ['audio','lomba','pintu'];
